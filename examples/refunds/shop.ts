// Stands for your shop's API: a list of orders, and a folder `outbox` with a file for each message to the shop.
import { mkdir, writeFile } from "node:fs/promises";

const ORDERS = [
  { number: "A-1", buyer: "customer", total: 40 },
  { number: "A-2", buyer: "customer", total: 900 },
];

const OUTBOX = new URL("./outbox/", import.meta.url);

export async function findOrder(number: string, person: string): Promise<{ total: number } | undefined> {
  return ORDERS.find((order) => order.number === number && order.buyer === person);
}

/** A message that is sent again under the same key counts once. */
export async function tellShop(text: string, key: string): Promise<void> {
  await mkdir(OUTBOX, { recursive: true });
  await writeFile(new URL(`${key.replace(/\W/g, "-")}.txt`, OUTBOX), `${text}\n`);
}
