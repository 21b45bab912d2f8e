import type { Agent } from "a2a-team";

/** An agent that applies one test of primality to the number in its request. */
export function voter(isPrime: (n: bigint) => boolean, maxDigits: number): Agent {
  return async (task) => {
    const [digits = "", ...others] =
      task.input.text.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/-?\d+(?:\.\d+)?/g) ?? [];
    if (!/^\d+$/.test(digits) || others.length > 0) return task.reject("Name one whole number, such as 561.");
    if (digits.length > maxDigits) return task.reject(`This method takes at most ${maxDigits} digits.`);
    const n = BigInt(digits);
    const prime = n < 4n ? n > 1n : isPrime(n);
    if (/\p{Script=Hangul}/u.test(task.input.text)) return `${n}: ${prime ? "소수입니다" : "소수가 아닙니다"}.`;
    return `${n} is ${prime ? "" : "not "}a prime number.`;
  };
}
