/** The start of a text, never cut inside a character. */
export function excerpt(text: string, chars: number): string {
  return text.length > chars ? `${text.slice(0, chars).replace(/\p{Cs}$/u, "")}…` : text;
}
