import { type Document, type DocumentFile, nothingRecognised } from "../../document.ts";
import { titleOf } from "../headings.ts";
import { layOut } from "../pdf/layout.ts";
import { withOcr } from "./recognise.ts";

export async function readPicture({ bytes, ocr = [] }: DocumentFile): Promise<Document> {
  const text = await withOcr(ocr, (recognise) => recognise(bytes, 1));
  if (!text) throw nothingRecognised();
  const blocks = layOut([text]).map(({ page: _, ...block }) => block);
  return { ...titleOf(blocks), blocks };
}
