import { voter } from "./arithmetic.ts";

function power(base: bigint, exponent: bigint, modulus: bigint): bigint {
  if (exponent === 0n) return 1n;
  const half = power((base * base) % modulus, exponent / 2n, modulus);
  return exponent % 2n === 0n ? half : (base * half) % modulus;
}

export default voter((n) => power(2n, n - 1n, n) === 1n, 300);
