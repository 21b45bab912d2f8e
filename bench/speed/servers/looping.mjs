const read = {
  name: "read",
  description: "Reads a page",
  input: { type: "object", properties: { page: { type: "number" } } },
  run: async ({ page }) => `Page ${page}. `.padEnd(2000, "Some words. "),
};

export default async (task) => (await task.generate({ text: task.input.text, tools: [read] })).text;
