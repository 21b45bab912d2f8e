import { TeamError } from "../core/errors.ts";

export type Version = "1.0" | "0.3" | "0.1";

const VERSIONS = new Map<string | undefined, Version>([
  ["1.0", "1.0"],
  ["0.3", "0.3"],
  ["0.2", "0.3"],
  ["0.1", "0.1"],
]);

/** Reads an `A2A-Version`, of which only the major and minor numbers count. Undefined if it is empty. */
export function versionOf(asked: string | undefined): Version | undefined {
  if (!asked) return undefined;
  const version = VERSIONS.get(asked) ?? VERSIONS.get(/^(\d+\.\d+)\.\d+$/.exec(asked)?.[1]);
  if (version) return version;
  throw unsupportedVersion(asked, [...VERSIONS.keys()].join(", "));
}

export function unsupportedVersion(asked: string, supported: string): TeamError {
  return new TeamError("version_not_supported", `A2A version ${asked.slice(0, 20)} is not served at this address.`, {
    hint: `Set A2A-Version to one of: ${supported}.`,
  });
}
