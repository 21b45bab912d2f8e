import { voter } from "./arithmetic.ts";

export default voter((n) => {
  for (let divisor = 2n; divisor * divisor <= n; divisor += 1n) if (n % divisor === 0n) return false;
  return true;
}, 14);
