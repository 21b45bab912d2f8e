import mammoth from "mammoth";
import type { Document, DocumentFile } from "../document.ts";
import { htmlBlocks } from "./html.ts";
import { officeArchive } from "./office-container.ts";

export async function readDocx(file: DocumentFile): Promise<Document> {
  const { value } = await mammoth.convertToHtml(
    { buffer: officeArchive(file) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return { blocks: htmlBlocks(value) };
}
