/** The formats that can be made, by extension. */
export const FORMATS = ["md", "docx"] as const;

export type Format = (typeof FORMATS)[number];

export function isMade(extension: string): extension is Format {
  return FORMATS.some((format) => format === extension);
}
