import { defineAgent } from "a2a-team";
import { z } from "zod";
import { findOrder, tellShop } from "./shop.ts";

const payment = z.object({ amount: z.number() });

export default defineAgent({
  description: "Refunds an order once staff have approved",
  options: z.object({
    remind_after: z
      .string()
      .regex(/^\d+[smhd]$/)
      .default("3d"),
  }),
  input: z.object({ order: z.string() }),
  async run(task, { remind_after: timeout }) {
    const { order } = task.input.data;
    const found = await task.step("find order", () => findOrder(order, task.person));
    if (!found) return `You have no order ${order}.`;
    if (await task.memory.get(`refunded ${order}`)) return `${order} has been refunded already.`;

    const details = { order, amount: found.total, reason: task.input.text };
    if (!(await task.approve("refund", details, { by: "staff", timeout: "14d" }))) {
      return `The refund of ${order} was not approved.`;
    }
    // The order's own number is the key, so two requests for one order still make one refund.
    await task.step("refund", () => tellShop(`Refund ${found.total} for ${order}`, `refund ${order}`));
    await task.memory.set(`refunded ${order}`, true);

    for (let reminders = 0; reminders < 3; reminders += 1) {
      // An event that came early, and names no amount, is no payment.
      const paid = await task
        .waitFor(`paid-${order}`, { timeout, schema: payment })
        .catch((error) => (error.code === "event_invalid" ? null : Promise.reject(error)));
      if (paid) return `${paid.amount} has been paid back for ${order}.`;
      await task.step("remind", ({ idempotencyKey }) => tellShop(`Reminder: ${order} is not paid yet`, idempotencyKey));
    }
    return `The shop has not paid for ${order}, after three reminders. Please write to it.`;
  },
});
