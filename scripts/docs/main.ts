import { writeFileSync } from "node:fs";
import { freshPage, REFERENCES } from "./pages.ts";

for (const [path, generate] of Object.entries(REFERENCES)) writeFileSync(path, freshPage(path, generate));
