/** LangGraph is an optional peer. A team's graphs import it, and so does the code here that runs them. */

import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { messageOf, TeamError } from "../errors.ts";
import { packagePath } from "./installation.ts";

export const LANGGRAPH = "@langchain/langgraph";

/** What follows `npm install`. */
export const LANGGRAPH_PACKAGES = "@langchain/langgraph@1.7 @langchain/core@1.5";

/** Says what to install, if `error` is an import of LangGraph that found nothing. */
export function missingLangGraph(path: string, error: unknown): TeamError | undefined {
  if (!/^Cannot find (module|package) '@langchain\/(langgraph|core)['/]/.test(messageOf(error))) return undefined;
  return new TeamError("package_missing", `${path} needs LangGraph, which is not installed.`, {
    hint: `Run: npm install ${LANGGRAPH_PACKAGES}`,
    cause: error,
  });
}

/** Has this package import LangChain as the module at `path` does. A global install cannot see a team's packages. */
export function borrowLangGraph(path: string): void {
  const [ours, theirs] = [packagePath("dist/"), path].map((place) => JSON.stringify(pathToFileURL(place)));
  const hook = `export function resolve(name, context, next) {
    const borrowed = name.startsWith("@langchain/") && context.parentURL?.startsWith(${ours});
    return next(name, borrowed ? { ...context, parentURL: ${theirs} } : context);
  }`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
