import type { Bilingual } from "../../core/text/language.ts";

export interface Kind {
  name: Bilingual;
  sections: [heading: Bilingual, slot: string][];
}

const SUMMARY: Kind["sections"][number] = [{ en: "Summary", ko: "요약" }, "the main result, in three sentences"];
const GAPS: Kind["sections"][number] = [{ en: "Not found", ko: "확인하지 못한 내용" }, "gaps"];

export const KINDS: Record<string, Kind> = {
  "meeting-minutes": {
    name: { en: "Meeting minutes", ko: "회의록" },
    sections: [
      [{ en: "Attendees", ko: "참석자" }, "attendees"],
      [{ en: "Agenda", ko: "안건" }, "agenda"],
      [{ en: "Discussion", ko: "논의 내용" }, "findings"],
      [{ en: "Decisions", ko: "결정 사항" }, "decisions"],
      [{ en: "Action items", ko: "후속 조치" }, "actions"],
    ],
  },
  "technical-report": {
    name: { en: "Technical report", ko: "기술 보고서" },
    sections: [
      SUMMARY,
      [{ en: "Problem", ko: "문제 정의" }, "the problem and its constraints"],
      [{ en: "Technical details", ko: "기술 내용" }, "findings"],
      [{ en: "Risks and limits", ko: "위험과 한계" }, "risks, trade-offs and limits"],
      GAPS,
      [{ en: "Recommendations", ko: "권고 사항" }, "what to do next, and why"],
    ],
  },
  "research-report": {
    name: { en: "Research report", ko: "조사 보고서" },
    sections: [
      SUMMARY,
      [{ en: "Background", ko: "배경" }, "the question, and why it matters"],
      [{ en: "Findings", ko: "조사 결과" }, "findings"],
      [{ en: "Analysis", ko: "분석" }, "where the sources agree and differ, and what follows"],
      GAPS,
      [{ en: "Conclusion", ko: "결론" }, "the answer to the question"],
    ],
  },
  "executive-summary": {
    name: { en: "Executive summary", ko: "요약 보고서" },
    sections: [
      [{ en: "Bottom line", ko: "핵심 결론" }, "the conclusion, in two sentences"],
      [{ en: "Key points", ko: "주요 내용" }, "findings"],
      GAPS,
      [{ en: "Recommendations", ko: "권고 사항" }, "at most three recommendations"],
    ],
  },
};
