const EXPECTED_FAILURE =
  /\b(?:it|test|describe|suite|each|only|concurrent|sequential)\s*(?:\.\s*|\[\s*["'`])(?:fails|failing)\b|\)\s*\.(?:fails|failing)\b|^\s*\.(?:fails|failing)\b|\bfails["']?\s*:\s*true|\bexpectFailure\b|@ExpectedToFail\b/;

/**
 * The lines by which a patch marks a test as expected to fail, for the runners that report such a test as passed.
 * `patch` is git's own, so each file's part starts with a line that nothing in a file can imitate.
 */
export function expectedFailures(patch: Buffer): { file: string; line: string }[] {
  return patch
    .toString()
    .split(/(?<=^|\n)diff --git /)
    .flatMap((part) => {
      const file = /\n\+\+\+ "?b\/([^\n]*\.(?:[cm]?[jt]sx?|java|kt))"?\t?\n/.exec(part)?.[1];
      const lines = file ? part.split("\n") : [];
      const marked = (sign: string): string[] =>
        lines.flatMap((line) => (line[0] === sign && EXPECTED_FAILURE.test(line.slice(1)) ? line.slice(1).trim() : []));
      const before = new Set(marked("-"));
      return marked("+").flatMap((line) => (file && !before.has(line) ? { file, line } : []));
    });
}
