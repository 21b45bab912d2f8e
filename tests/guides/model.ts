import type { Answer } from "../support/model-server.ts";

const call = (name: string, input: object): Answer => ({ toolCalls: [{ name, input }] });

const NEW_TEST = `test("counts the quantity", () => assert.equal(total([{ price: 3, quantity: 2 }]), 6));`;

/** For each request in the guides, what the model says in each of its turns. */
const TURNS: Record<string, Answer[]> = {
  "hotel at 180 euros": ["No. A hotel may cost up to 150 euros a night [1]."],
  "order A-17 arrived broken": [
    call("find_order", { number: "A-17" }),
    call("refund_order", { number: "A-17", euros: 40 }),
    "I am sorry about the lamp. Your 40 euros are on their way back.",
  ],
  "total ignores the quantity": [
    call("edit", { path: "cart.mjs", old: "item.price", new: "item.price * item.quantity" }),
    call("shell", { command: `echo '${NEW_TEST}' >> cart.test.mjs` }),
    "The total now multiplies each price by its quantity, and a new test covers that.",
  ],
  "Send the reminder for invoice 17": [call("send_reminder", { invoice: 17 }), "The reminder is sent."],
  "Draft a reminder for invoice 17": [call("draft_reminder", { invoice: 17 }), "The reminder is drafted."],
  "Draft a reminder for invoice 21": [call("draft_reminder", { invoice: 21 }), "The reminder is drafted."],
  "Delete invoice 9": [call("delete_invoice", { invoice: 9 }), "I may not delete invoices."],
  "Say hello in Korean": ["안녕하세요!"],
};

/** Anything else, such as the call that `check` makes, gets "OK". */
export function answer({ messages }: { messages: { role: string; content: unknown }[] }): Answer {
  const asked = JSON.stringify(messages.filter(({ role }) => role === "user"));
  const turns = Object.entries(TURNS).find(([request]) => asked.includes(request))?.[1];
  return turns?.[messages.filter(({ role }) => role === "assistant").length] ?? "OK";
}
