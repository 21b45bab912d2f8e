/** A folder of HumanEvalPack's tasks measures the review of functions, and a git repository that of changes. */

import { existsSync } from "node:fs";
import { join } from "node:path";

const hasRepository = process.argv.slice(2).some((path) => !path.startsWith("-") && existsSync(join(path, ".git")));
await (hasRepository ? import("./repositories.ts") : import("./functions.ts"));
