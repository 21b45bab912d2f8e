import type { Language } from "../../src/core/text/language.ts";

/** A text, a table of texts or a function that writes one. The Korean must have the shape of the English. */
export function both<Shape>(en: Shape, ko: NoInfer<Shape>): Record<Language, Shape> {
  return { en, ko };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
