/** How a Word file looks. Lengths are in twentieths of a point, and sizes of type in half points. */

import { type IStylesOptions, ShadingType } from "docx";
import type { Language } from "../../../core/text/language.ts";

export const PAGE = {
  size: { width: 11_906, height: 16_838 },
  margin: { top: 1440, bottom: 1440, left: 1440, right: 1440 },
};
export const TEXT_WIDTH: number = PAGE.size.width - PAGE.margin.left - PAGE.margin.right;
export const INDENT = 480;
export const LINE_COLOR = "BFC5CE";
export const SHADE_COLOR = "F0F2F5";

/** Word has it on Windows and macOS, and other programs put their own Korean font in its place. */
const KOREAN_FONT = "Malgun Gothic";

const fontOf = (latin: string) => ({ ascii: latin, hAnsi: latin, cs: latin, eastAsia: KOREAN_FONT });

function heading(level: number, size: number) {
  return {
    run: { size, bold: true, color: "1F3552" },
    paragraph: { keepNext: true, outlineLevel: level - 1, spacing: { before: level === 1 ? 0 : 280, after: 120 } },
  };
}

export function stylesFor(language: Language): IStylesOptions {
  const code = { font: fontOf("Consolas"), size: 19 };
  const paragraphStyles = [
    { id: "Normal", name: "Normal", quickFormat: true },
    { id: "Quote", name: "Quote", basedOn: "Normal", run: { color: "4A5361" } },
    {
      id: "TableText",
      name: "Table Text",
      basedOn: "Normal",
      run: { size: 20 },
      paragraph: { spacing: { after: 0, line: 240 } },
    },
    {
      ...{ id: "Code", name: "Code", basedOn: "Normal", run: code },
      paragraph: { spacing: { line: 240 }, shading: { type: ShadingType.CLEAR, fill: SHADE_COLOR } },
    },
  ];
  return {
    default: {
      document: {
        run: {
          font: fontOf(language === "ko" ? KOREAN_FONT : "Calibri"),
          size: language === "ko" ? 20 : 22,
          // Word checks Hangul by the second, and Latin letters by the first, whatever language the text is in.
          language: { value: "en-US", eastAsia: "ko-KR" },
        },
        // Word would otherwise open a gap between a figure and its Korean unit.
        paragraph: { spacing: { after: 140, line: 276 }, ...{ autoSpaceEastAsianText: false } },
      },
      ...{ heading1: heading(1, 38), heading2: heading(2, 28), heading3: heading(3, 24) },
      ...{ heading4: heading(4, 22), heading5: heading(5, 22), heading6: heading(6, 22) },
      listParagraph: { paragraph: { spacing: { after: 60 } } },
    },
    paragraphStyles,
    characterStyles: [{ id: "InlineCode", name: "Inline Code", run: code }],
  };
}
