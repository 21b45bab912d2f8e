import type { Language } from "../../core/text/language.ts";

const MAX_LISTED = 20;

const listed = (names: string[]): string =>
  names.slice(0, MAX_LISTED).join(", ") + (names.length > MAX_LISTED ? ", …" : "");

const quoted = (text: string): string => text.replace(/^/gm, "> ");

const en = {
  searching: "Searching the documents",
  reading: "Reading the files",
  nothing: "The documents do not answer this.",
  indexed: (names: string[]) => `Indexed ${names.length} ${names.length === 1 ? "file" : "files"}: ${listed(names)}.`,
  forgotten: (names: string[]) => `Removed from the index: ${listed(names)}.`,
  stillInRuns:
    "The runs that brought or quoted it still hold it. Erase them in the console, or with `a2a-team erase RUN`.",
  keptForYou: 'Kept in your own index, which only you can ask about, until you say "Forget NAME".',
  keptHere: "Only this conversation can ask about what was indexed.",
  keep: (names: string[]) => `keep ${listed(names)} in your index, for your later conversations`,
  forget: (names: string[]) => `remove ${listed(names)} from your index`,
  replace: (names: string[]) => `replace the earlier ${listed(names)} in your index (no keeps both)`,
  replaced: (names: string[]) => `In this conversation, the new ${listed(names)} takes the place of the earlier one.`,
  notHeld: (name: string) => `Your index has no file named ${name}, so nothing was removed.`,
  noFiles: 'There is nothing to index. Send a file with "Index this", or name one of this conversation.',
  declined: "Not approved, so your index is unchanged.",
  opening: "Reading a whole text needs a model, so this is how it begins.",
  indexing: (percent: number) => `Indexing the documents: ${percent}%`,
  unindexed: "Some documents are still being indexed, and were not searched.",
  unreadable: (_name: string, problem: string) => problem,
  inPart: (_name: string, problem: string) => problem,
  byWordsAlone: (problem: string) => `Documents are searched by their words alone. ${problem}`,
  unsearched: (names: string[]) =>
    `These could not be read, and were not searched: ${listed(names)}. \`a2a-team index\` says why.`,
  closest: (place: string, quote: string) =>
    `The closest passage, which is not an answer, is in ${place}:\n${quoted(quote)}`,
  needsModel: "This takes arithmetic over the documents, which needs a model. Set `model` in the team file.",
  moreFound: (count: number) => `More passages fit than the ${count} that are quoted. Ask about one part at a time.`,
  cutShort: "The model's output limit cut the answer short.",
  noTools: "The model takes no tools, so it could not search further or calculate.",
  partlyRead: (files: string[]) =>
    `Only a part of these was read, so the answer may leave things out: ${listed(files)}.`,
  onlyIn: (file: string, isPartial: boolean) => `Only in ${file}${isPartial ? ", among more" : ""}:`,
  versions: (file: string, others: string[], current: string | undefined) =>
    current
      ? `This is from ${file}. The current version is ${current}.`
      : `This is from the current version, ${file}. See also ${listed(others)}.`,
};

export type Words = typeof en;

export const WORDS: Record<Language, Words> = {
  en,
  ko: {
    searching: "문서를 검색하는 중",
    reading: "파일을 읽는 중",
    nothing: "문서에서 답을 찾지 못했습니다.",
    indexed: (names) => `파일 ${names.length}개를 색인했습니다: ${listed(names)}.`,
    forgotten: (names) => `색인에서 삭제했습니다: ${listed(names)}.`,
    stillInRuns:
      "이 파일을 첨부하거나 인용한 실행에는 내용이 남아 있습니다. 콘솔이나 `a2a-team erase RUN`으로 그 실행을 삭제하세요.",
    keptForYou: '본인만 질문할 수 있는 개인 색인에 보관하며, "파일명을 잊어 줘"라고 하면 삭제합니다.',
    keptHere: "이 대화에서만 질문할 수 있습니다.",
    keep: (names) => `이후 대화에서도 쓰도록 개인 색인에 보관: ${listed(names)}`,
    forget: (names) => `개인 색인에서 삭제: ${listed(names)}`,
    replace: (names) => `개인 색인의 기존 파일을 교체 (거절하면 둘 다 보관): ${listed(names)}`,
    replaced: (names) => `이 대화에서는 새 파일이 같은 이름의 이전 파일을 대신합니다: ${listed(names)}`,
    notHeld: (name) => `개인 색인에 ${name} 파일이 없어 아무것도 삭제하지 않았습니다.`,
    noFiles: '색인할 파일이 없습니다. 파일을 첨부하거나 이 대화의 파일 이름을 넣어 "색인해 줘"라고 다시 요청해 주세요.',
    declined: "승인되지 않아 개인 색인을 바꾸지 않았습니다.",
    opening: "글 전체를 읽으려면 모델이 필요하여 글의 첫 부분을 인용했습니다.",
    indexing: (percent) => `문서를 색인하는 중: ${percent}%`,
    unindexed: "일부 문서는 아직 색인 중이어서 검색하지 못했습니다.",
    unreadable: (name, problem) => `${name} 파일을 읽지 못했습니다: ${problem}`,
    inPart: (name, problem) => `${name} 파일은 일부만 색인했습니다: ${problem}`,
    byWordsAlone: (problem) => `임베딩 모델을 쓸 수 없어 문서를 단어로만 검색합니다: ${problem}`,
    unsearched: (names) =>
      `다음 파일은 읽을 수 없어 검색하지 못했습니다: ${listed(names)}. 원인은 \`a2a-team index\`로 확인하세요.`,
    closest: (place, quote) => `답은 아니지만 가장 가까운 내용입니다 (${place}):\n${quoted(quote)}`,
    needsModel: "문서의 내용을 계산해야 하는 질문이어서 모델이 필요합니다. 팀 파일에 `model`을 지정하세요.",
    moreFound: (count) => `관련 내용이 더 있지만 ${count}개만 인용했습니다. 나누어서 질문해 주세요.`,
    cutShort: "모델의 출력 한도 때문에 답변이 중간에 끊겼습니다.",
    noTools: "모델이 도구를 지원하지 않아 추가 검색이나 계산을 하지 못했습니다.",
    partlyRead: (files) => `다음 파일은 일부만 읽었으므로 빠진 내용이 있을 수 있습니다: ${listed(files)}.`,
    onlyIn: (file, isPartial) => `${file}에만 있는 내용${isPartial ? " (일부)" : ""}:`,
    versions: (file, others, current) =>
      current
        ? `${file}은(는) 현행 버전이 아닙니다. 현행 버전: ${current}.`
        : `현행 버전인 ${file} 기준입니다. 다른 버전: ${listed(others)}.`,
  },
};
