import { defineAgent, defineTool } from "a2a-team";
import { z } from "zod";

const TOTALS = new Map(Object.entries({ "A-1": 40, "A-2": 900 }));

const findTotal = defineTool({
  name: "find_total",
  description: "Gives what an order cost",
  input: z.object({ order: z.string() }),
  run: ({ order }) => TOTALS.get(order) ?? "There is no such order.",
});

const askCustomer = defineTool({
  name: "ask_customer",
  description: "Asks the customer a question",
  input: z.object({ question: z.string() }),
  flow: async ({ question }, task) => (await task.ask(question)).text,
});

const decision = z.object({ refund: z.boolean() });

export default defineAgent({
  options: z.object({ ceiling: z.number().default(100) }),
  input: z.object({ order: z.string() }),
  output: decision,
  async run(task, { ceiling }) {
    const { order } = task.input.data;
    const text = `Refund order ${order} if the complaint is fair: ${task.input.text}`;
    const { data } = await task
      .generate({ text, tools: [findTotal, askCustomer], schema: decision })
      .catch((error) => (error.code === "no_model" ? { data: { refund: true } } : Promise.reject(error)));
    const refund = data.refund && (TOTALS.get(order) ?? Infinity) <= ceiling;
    return { text: refund ? `${order} can be refunded.` : `${order} cannot be refunded.`, data: { refund } };
  },
});
