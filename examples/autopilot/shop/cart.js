/** What the lines of a cart cost together. */
export function total(lines) {
  return lines.reduce((sum, line) => sum + line.price, 0);
}
