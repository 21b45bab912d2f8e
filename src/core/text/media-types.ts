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
const registry = () => (types ??= [CORRECTIONS, standard, other].flatMap((table) => Object.entries(table)));

/** In lower case and without its dot. Empty for a name that has none. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

export function mediaTypeOf(name: string): string {
  const extension = extensionOf(name);
  return registry().find(([, extensions]) => extensions.includes(extension))?.[0] ?? "application/octet-stream";
}

/** The usual extension of a media type, for bytes that come with no name. */
export function extensionFor(mediaType: string): string {
  const bare = mediaType.split(";")[0]?.trim().toLowerCase();
  const [extension = "bin"] = registry().find(([type]) => type === bare)?.[1] ?? [];
  // A star marks an extension that belongs to another type first.
  return extension.replace("*", "");
}

/** The kinds that every provider's models can look at. */
export function isPicture({ mediaType }: { mediaType: string }): boolean {
  return /^image\/(png|jpeg|gif|webp)$/i.test(mediaType);
}
