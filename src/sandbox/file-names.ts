/** A name from outside as a path below some folder, or undefined if it would lead anywhere else. */
export function relativeName(name: string): string | undefined {
  const steps = name.split(/[\\/]/).filter((step) => step !== "" && step !== ".");
  const escapes = /^([\\/]|[a-z]:)/i.test(name) || steps.includes("..");
  const unwritable = /\p{Cc}/u.test(name) || name.length > 900 || steps.some((step) => Buffer.byteLength(step) > 255);
  return steps.length === 0 || escapes || unwritable ? undefined : steps.join("/");
}

/** Why these files cannot be laid out in one folder, if they cannot. */
export function layoutProblem(names: readonly string[]): string | undefined {
  const paths = new Set<string>();
  for (const name of names) {
    const path = relativeName(name);
    if (path === undefined)
      return `The file name ${JSON.stringify(name.slice(0, 200))} is not a path inside the folder.`;
    if (paths.has(path)) return `Two files are named ${path}.`;
    paths.add(path);
  }
  for (const path of paths) {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    const clash = folders.find((folder) => paths.has(folder));
    if (clash) return `${clash} is both a file and a folder.`;
  }
  return undefined;
}
