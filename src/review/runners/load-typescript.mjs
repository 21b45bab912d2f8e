// Runs one TypeScript file, whichever way it writes its imports.

import { resolve } from "node:path";

const { createJiti } = await import(process.env.REVIEW_JITI);
const file = resolve(process.env.REVIEW_FILE);
await createJiti(file, { fsCache: false }).import(file);
