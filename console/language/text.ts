import type { Language } from "../../src/core/text/language.ts";
import { stored } from "../shell/stored.ts";
import { en, type Text } from "./en.ts";
import { ko } from "./ko.ts";

export const language = stored<Language>(localStorage, "language", navigator.language.startsWith("ko") ? "ko" : "en");

export function useText(): Text {
  return language.useValue() === "ko" ? ko : en;
}
