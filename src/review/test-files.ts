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

/** Assertions amid the implementation stand for its tests only where it has no others, since running them runs its main. */
export function withoutStrayChecks<Found extends { file: string }>(
  found: readonly Found[],
  isScript: (one: Found) => boolean,
): Found[] {
  const proper = found.filter((one) => isTestFile(one.file) || !isScript(one));
  return proper.length > 0 ? proper : [...found];
}
