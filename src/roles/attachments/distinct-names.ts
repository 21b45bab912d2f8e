/** Gives each file a name that neither `taken` nor an earlier file has: a.txt, a (2).txt, a (3).txt. */
export function withDistinctNames<File extends { name: string }>(
  files: readonly File[],
  taken: Iterable<string> = [],
): File[] {
  const used = new Set(taken);
  const copies = new Map<string, number>();
  return files.map((file) => {
    let { name } = file;
    let copy = copies.get(name) ?? 1;
    while (used.has(name)) {
      copy += 1;
      name = file.name.replace(/(\.\w+)?$/, ` (${copy})$1`);
    }
    copies.set(file.name, copy);
    used.add(name);
    return name === file.name ? file : { ...file, name };
  });
}
