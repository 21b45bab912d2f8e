import type { Language } from "../../src/core/text/language.ts";
import { stored } from "../shell/stored.ts";
import { activity } from "./activity.ts";
import { approvals } from "./approvals.ts";
import { asked } from "./asked.ts";
import { documents } from "./documents.ts";
import { insight } from "./insight.ts";
import { result } from "./result.ts";
import { shell } from "./shell.ts";
import { team } from "./team.ts";

/** A name belongs to one area only. */
const AREAS = {
  ...activity,
  ...approvals,
  ...asked,
  ...documents,
  ...insight,
  ...result,
  ...shell,
  ...team,
};

export type Text = { [Name in keyof typeof AREAS]: (typeof AREAS)[Name][Language] };

function textIn(chosen: Language): Text {
  return Object.fromEntries(Object.entries(AREAS).map(([name, texts]) => [name, texts[chosen]])) as Text;
}

const TEXTS = { en: textIn("en"), ko: textIn("ko") };

export const language = stored<Language>(localStorage, "language", navigator.language.startsWith("ko") ? "ko" : "en");

export function useText(): Text {
  return TEXTS[language.useValue()];
}
