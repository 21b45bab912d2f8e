// PDF.js needs Adobe's character maps, with their licence, to read Korean, Chinese and Japanese fonts.

import { cpSync } from "node:fs";

cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });

// The code of PDF.js is in the package too, since unpdf holds a copy.
export const bundled = ["node_modules/pdfjs-dist"];
