/** What the role does to a person's own index, by the names that a policy knows. */
export const KEEP = { name: "keep_document", risk: "reversible" } as const;
export const FORGET = { name: "forget_document", risk: "irreversible" } as const;

export const ACTIONS = [
  ...["search", "read", "list", "query"].map((name) => ({ name, risk: "read" as const })),
  KEEP,
  FORGET,
];
