/** What the role does to a person's own index, by the names that a policy knows. */
export const KEEP = { name: "keep_document", risk: "reversible", routine: true } as const;
export const FORGET = { name: "forget_document", risk: "irreversible", routine: true } as const;

export const ACTIONS = [
  ...["search", "read", "list", "query"].map((name) => ({ name, risk: "read" as const, routine: true })),
  KEEP,
  FORGET,
];
