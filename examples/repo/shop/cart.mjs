/** The price of a cart, in cents. */
export function total(items) {
  return items.reduce((sum, { cents }) => sum + cents, 0);
}
