import type { Document, DocumentFile } from "./document.ts";
import { parseDocument } from "./parse.ts";

export const READING_JOBS = {
  async *document(file: DocumentFile): AsyncIterable<Document> {
    yield await parseDocument(file);
  },
};
