/** Which files are tests, by the naming conventions of their languages. */

const TEST_NAMES = [
  /^(test_.*|.*_test|tests?)\.py$/,
  /^(.*[._-](test|spec)|test[._-].*|tests?)\.[cm]?[jt]s$/,
  /^(.*Tests?|Test[A-Z_].*)\.(java|kt|cs|php|swift)$/,
  /^(test_.*|.*_(test|spec))\.(go|rs|rb|c|cc|cpp|sh|exs|dart|lua)$/,
];

export function isTestFile(path: string): boolean {
  const name = path.split(/[\\/]/).at(-1) ?? "";
  return TEST_NAMES.some((pattern) => pattern.test(name));
}

/** Tests, and what only serves them. */
export function isTestSupport(path: string): boolean {
  return isTestFile(path) || /(^|\/)(tests?\/|__tests__\/|conftest\.py$)/.test(path);
}
