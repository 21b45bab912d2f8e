const OFFICE = "application/vnd.openxmlformats-officedocument";

const MEDIA_TYPES = new Map(
  Object.entries({
    txt: "text/plain",
    md: "text/markdown",
    csv: "text/csv",
    tsv: "text/tab-separated-values",
    html: "text/html",
    htm: "text/html",
    css: "text/css",
    js: "text/javascript",
    mjs: "text/javascript",
    cjs: "text/javascript",
    ts: "text/x-typescript",
    py: "text/x-python",
    java: "text/x-java",
    json: "application/json",
    yaml: "application/yaml",
    yml: "application/yaml",
    xml: "application/xml",
    pdf: "application/pdf",
    zip: "application/zip",
    docx: `${OFFICE}.wordprocessingml.document`,
    pptx: `${OFFICE}.presentationml.presentation`,
    xlsx: `${OFFICE}.spreadsheetml.sheet`,
    hwp: "application/x-hwp",
    hwpx: "application/hwp+zip",
    png: "image/png",
    jpg: "image/jpeg",
    jpeg: "image/jpeg",
    gif: "image/gif",
    svg: "image/svg+xml",
  }),
);

export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "") ?? "application/octet-stream";
}

/** The kinds that every provider's models can look at. */
export function isPicture({ mediaType }: { mediaType: string }): boolean {
  return /^image\/(png|jpeg|gif|webp)$/i.test(mediaType);
}
