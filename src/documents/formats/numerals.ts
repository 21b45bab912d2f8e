const ALPHABETS: Record<string, string> = {
  lowerLetter: "abcdefghijklmnopqrstuvwxyz",
  upperLetter: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  ganada: "가나다라마바사아자차카타파하",
  chosung: "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
  decimalEnclosedCircle: "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
};
const ROMAN_DIGITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
const ROMAN_TENS = ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"];

/** A list item's number, in a format named as Word names it. What the format cannot spell is given in digits. */
export function numeral(value: number, format = "decimal"): string {
  if (format === "decimalZero") return String(value).padStart(2, "0");
  if (!format.endsWith("Roman") || value < 1 || value > 99) return ALPHABETS[format]?.[value - 1] ?? String(value);
  const roman = `${ROMAN_TENS[Math.floor(value / 10)]}${ROMAN_DIGITS[value % 10]}`;
  return format === "lowerRoman" ? roman.toLowerCase() : roman;
}
