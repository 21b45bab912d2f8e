import other from "mime/types/other.js";
import standard from "mime/types/standard.js";

/** What the registry lacks, or gives to another format: there, `.ts` is a video. */
const CORRECTIONS = {
  "text/x-typescript": ["ts", "mts", "cts", "tsx"],
  "text/javascript": ["cjs"],
  "text/x-python": ["py"],
  "text/x-java": ["java"],
  "text/x-rust": ["rs"],
  "application/yaml": ["yaml", "yml"],
  "application/x-hwp": ["hwp"],
  "application/hwp+zip": ["hwpx"],
};

// The package's own lookup builds an index when it is imported, which every start would pay for.
let types: [type: string, extensions: string[]][] | undefined;

/** In lower case and without its dot. Empty for a name that has none. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

export function mediaTypeOf(name: string): string {
  const extension = extensionOf(name);
  types ??= [CORRECTIONS, standard, other].flatMap((table) => Object.entries(table));
  return types.find(([, extensions]) => extensions.includes(extension))?.[0] ?? "application/octet-stream";
}

/** The kinds that every provider's models can look at. */
export function isPicture({ mediaType }: { mediaType: string }): boolean {
  return /^image\/(png|jpeg|gif|webp)$/i.test(mediaType);
}
