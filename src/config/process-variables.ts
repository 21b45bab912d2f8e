/** For each variable, its value from before and then those of the running agents. Teams may stop in any order. */
const stacks = new Map<string, { value: string | undefined }[]>();

/** Puts an agent's variables in `process.env`, where libraries look for their keys. Returns what takes them out. */
export function setVariables(variables: Record<string, string>): () => void {
  const undos = Object.entries(variables).map(([name, value]) => {
    const stack = stacks.get(name) ?? [{ value: process.env[name] }];
    const own = { value };
    stack.push(own);
    stacks.set(name, stack);
    process.env[name] = value;
    return () => {
      stack.splice(stack.indexOf(own), 1);
      if (stack.length === 1) stacks.delete(name);
      const earlier = stack.at(-1)?.value;
      if (earlier === undefined) delete process.env[name];
      else process.env[name] = earlier;
    };
  });
  return () => {
    for (const undo of undos) undo();
  };
}
