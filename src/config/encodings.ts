import { inspect } from "node:util";
import { MIN_DISTINCT_CHARS } from "../core/redaction/redaction.ts";

function escapedByte(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** Libraries differ in what they leave unescaped, in how they write a space, and in the case of the digits. */
function percentForms(bytes: Buffer): string[] {
  const text = bytes.toString();
  const component = encodeURIComponent(text);
  const strict = component.replace(/[!'()*]/g, escapedByte);
  const form = new URLSearchParams({ "": text }).toString().slice(1);
  const forms = [
    component,
    strict,
    strict.replaceAll("%2F", "/"),
    strict.replaceAll("%20", "+"),
    form,
    encodeURI(text),
    Object.assign(new URL("http://host"), { password: text }).password,
  ];
  return [...forms, ...forms.map((one) => one.replace(/%[\dA-F]{2}/g, (digits) => digits.toLowerCase()))];
}

function jsonForms(text: string): string[] {
  const escaped = (plain: string): string => JSON.stringify(plain).slice(1, -1);
  const once = escaped(text);
  const ascii = once.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return [
    once,
    escaped(once),
    ascii,
    once.replaceAll("/", "\\/"),
    inspect(text, { breakLength: Infinity }).slice(1, -1),
  ];
}

/** Inside a longer text, such as `user:password`, a value starts at any of three places in a group of base64. */
function base64Forms(bytes: Buffer): string[] {
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const alone = bytes.toString("base64");
  const forms = [alone, alone.replace(/=+$/, ""), ...(bytes.length < MIN_DISTINCT_CHARS ? [] : inside)];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

/**
 * A value, and the forms in which programs commonly repeat it. Redaction finds any other way to escape these, but
 * only one that is listed here can be put back into a step's stored result.
 */
export function encodingsOf(text: string): string[] {
  const bytes = Buffer.from(text);
  return [text, ...percentForms(bytes), ...jsonForms(text), ...base64Forms(bytes)];
}
