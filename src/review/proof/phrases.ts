/** What the checks of a repository say. */

import type { Language } from "../../core/text/language.ts";
import { counted } from "../checks/subject.ts";

const MAX_LISTED = 5;

export function listed(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? ` (+${names.length - MAX_LISTED})` : "";
  return names.slice(0, MAX_LISTED).join(", ") + more;
}

const en = {
  notPatch: (names: string) =>
    `The work has to be a patch, as \`git diff --binary\` writes one. This is not: ${names}.`,
  empty: "The work changes no file.",
  dependencies: (files: string) =>
    `The change alters the dependencies in ${files}. Only the base's are installed, so no run would show what it does.`,
  commitFirst: "Read and commit that part yourself, and have the rest reviewed on top of it.",
  tally: (passed: number, failed: number, skipped: number) => `${passed} passed, ${failed} failed, ${skipped} skipped.`,
  nonePass: "No test passes steadily, so none could show harm. Run `a2a-team check`.",
  noReport: "With the change, the suite writes no report with a test in it.",
  harmed: (count: number) => `The change breaks, removes or silences ${counted(count, "test")}.`,
  worse: (name: string, standing: string) =>
    standing === "failed"
      ? `${name} fails, and did not at the base.`
      : `${name} passed at the base, and is now ${standing === "absent" ? "gone" : "skipped or expected to fail"}.`,
  failsBoth: (name: string) => `${name} fails at the base too.`,
  flaky: (name: string) => `${name} is flaky: it differed between two runs on the same files, and proves nothing.`,
  expectedToFail: "The change marks a test as expected to fail, which its runner reports as passed.",
  weakened: (name: string) =>
    `${name} fails as the base wrote it. The change's version passes with the old code too, so it no longer checks this.`,
  rewritten: (name: string) => `${name} was rewritten, and does not pass as the base wrote it.`,
  doubtful: "The change rewrites tests that it breaks, and no run shows that they still check as much.",
  readThem: "Read the change to these tests.",
  expects: (names: string) => `These tests were rewritten to expect other behaviour, so read them: ${names}.`,
  follows: (names: string) => `These tests no longer load as the base wrote them, so read their new form: ${names}.`,
  putBack: (files: string) => `The change alters how tests are run, so it was judged with the base's ${files}.`,
  withOwn: (files: string) => `This is with the change's ${files}.`,
  needsOwn: (files: string) => `The work passes only with its change to ${files}, which alters how tests are run.`,
  sinceEarlier: (commit: string) => `This step alone, with the earlier work (${commit}) as its base:`,
  notFirst: "The suite has to pass first.",
  waived: "The request says that this is a refactoring.",
  noCode: "The change has no code, so no test can fail without it.",
  unproven: "No test passes with the change and fails without it.",
  addTest: (files: string) => `Add a test that fails without the change to ${files}.`,
  sayRefactor: 'If no behaviour is meant to change, the requester says so with the data { "refactor": true }.',
  proven: (names: string) => `Passes with the change, and fails without its code: ${names}.`,
  provenByLoading: (names: string) => `Passes with the change, and cannot be run without its code: ${names}.`,
  failedBefore: (name: string) => `Without the change's code, ${name} fails:`,
  addAttached: "Add this file of the request, unchanged, where the suite finds its tests.",
  passAttached: "The suite has to run this file's tests, and all of them have to pass.",
  attachedUnmet: "The request's own tests are not met.",
  attachedMet: "The request's own tests are in the change.",
};

export type Phrases = typeof en;

const ko: Phrases = {
  notPatch: (names) => `작업물은 \`git diff --binary\`가 만드는 패치여야 합니다. 패치가 아닌 파일: ${names}.`,
  empty: "바뀐 파일이 없습니다.",
  dependencies: (files) =>
    `의존성이 바뀌었습니다(${files}). 기준 커밋의 의존성만 설치되므로 실행으로 확인할 수 없습니다.`,
  commitFirst: "그 부분은 직접 읽고 커밋한 뒤, 나머지를 그 위에서 검토받으세요.",
  tally: (passed, failed, skipped) => `통과 ${passed}, 실패 ${failed}, 건너뜀 ${skipped}.`,
  nonePass: "꾸준히 통과하는 테스트가 없어 문제를 드러낼 수 없습니다. `a2a-team check`를 실행하세요.",
  noReport: "변경 후에는 테스트가 담긴 보고서가 만들어지지 않습니다.",
  harmed: (count) => `이 변경은 테스트 ${count}개를 깨뜨리거나 없애거나 무력화합니다.`,
  worse: (name, standing) =>
    standing === "failed"
      ? `${name}: 기준 커밋에서는 실패하지 않았는데 실패합니다.`
      : `${name}: 기준 커밋에서는 통과했는데 ${standing === "absent" ? "사라졌습니다" : "건너뛰거나 예상된 실패로 처리됩니다"}.`,
  failsBoth: (name) => `${name}: 기준 커밋에서도 실패합니다.`,
  flaky: (name) => `${name}: 같은 파일에서 두 번의 결과가 달라(flaky) 아무것도 증명하지 못합니다.`,
  expectedToFail: "테스트를 예상된 실패로 표시했습니다. 실행기는 이를 통과로 보고합니다.",
  weakened: (name) =>
    `${name}: 원래 형태로는 실패합니다. 바뀐 테스트는 이전 코드에서도 통과하므로 이를 더는 확인하지 않습니다.`,
  rewritten: (name) => `${name}: 고쳐 쓴 테스트이며, 원래 형태로는 통과하지 않습니다.`,
  doubtful: "깨지는 테스트를 고쳐 썼는데, 여전히 같은 만큼 확인하는지 실행으로 알 수 없습니다.",
  readThem: "이 테스트들의 변경을 직접 읽어 보세요.",
  expects: (names) => `다른 동작을 기대하도록 고쳐 쓴 테스트이니 읽어 보세요: ${names}.`,
  follows: (names) => `원래 형태로는 불러올 수 없는 테스트이니 새 형태를 읽어 보세요: ${names}.`,
  putBack: (files) => `테스트 실행 방식이 바뀌어, 기준 커밋의 파일로 판정했습니다: ${files}.`,
  withOwn: (files) => `바뀐 파일(${files})로 실행한 결과입니다.`,
  needsOwn: (files) => `테스트 실행 방식을 바꾸는 변경(${files})이 있어야만 통과합니다.`,
  sinceEarlier: (commit) => `이전 작업(${commit})을 기준 커밋으로 삼아 이 단계만 본 결과:`,
  notFirst: "먼저 테스트가 통과해야 합니다.",
  waived: "요청에 리팩터링이라고 되어 있습니다.",
  noCode: "코드 변경이 없어, 그것 없이 실패할 테스트도 없습니다.",
  unproven: "변경이 있으면 통과하고 없으면 실패하는 테스트가 없습니다.",
  addTest: (files) => `이 파일의 변경이 없으면 실패하는 테스트를 추가하세요: ${files}.`,
  sayRefactor: '동작을 바꾸지 않는 작업이라면 요청자가 데이터 { "refactor": true }로 알립니다.',
  proven: (names) => `변경이 있으면 통과하고, 그 코드가 없으면 실패합니다: ${names}.`,
  provenByLoading: (names) => `변경이 있으면 통과하고, 그 코드가 없으면 실행할 수 없습니다: ${names}.`,
  failedBefore: (name) => `${name}: 변경한 코드가 없으면 이렇게 실패합니다.`,
  addAttached: "요청에 첨부된 이 파일을 그대로, 테스트가 실행되는 위치에 추가하세요.",
  passAttached: "이 파일의 테스트가 실행되고 모두 통과해야 합니다.",
  attachedUnmet: "요청에 첨부된 테스트를 충족하지 못했습니다.",
  attachedMet: "요청에 첨부된 테스트가 변경에 들어 있습니다.",
};

export const PHRASES: Record<Language, Phrases> = { en, ko };
