import { checkPrimeSync } from "node:crypto";
import { voter } from "./arithmetic.ts";

export default voter((n) => checkPrimeSync(n), 300);
