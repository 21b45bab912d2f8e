/** The start of a text, never cut inside a character: a model's provider refuses half of one. */
export function startOf(text: string, chars: number): string {
  return text.slice(0, chars).replace(/\p{Cs}$/u, "");
}

/** The start of a text, with an ellipsis where there is more. */
export function excerpt(text: string, chars: number): string {
  return text.length > chars ? `${startOf(text, chars)}…` : text;
}
