/**
 * Words that make a sentence a question or a request. Documents seldom hold them, so they would count as rare
 * words that a passage lacks. Other common words need no list: the documents show that they are common.
 */

const WORDS = {
  en: `what which who whom whose when where why how many much do does did is are was were be been am has have had
       can could should would will shall may might must i me my we our you your it its they their there this that
       these those a an the of to in on at for by with from about as and or if any get please tell say says
       explain describe find look up show give know need want according document documents file files attached s t
       whats wheres whens whos hows im ive dont doesnt didnt cant wont arent isnt hi hello hey thanks`,
  de: "was wer wen wem wessen wann wo woher wohin warum wieso weshalb wie viel viele welche welcher welches welchen welchem wofür womit wodurch ich",
  es: "qué quién quiénes cuál cuáles cuándo dónde cómo cuánto cuánta cuántos cuántas",
  fr: "qui que quoi quel quelle quels quelles quand où comment pourquoi combien est ce qu je",
  it: "chi cosa quale quali quando dove perché quanto quanta quanti quante",
  pt: "quem qual quais onde quantos quantas",
  nl: "wat welk wanneer waar waarom hoe hoeveel",
  ro: "cine când unde cum cât câte câți câţi",
  tr: "ne nedir neydi neyi neye kim kimdir kimdi kimin hangi hangisi hangisidir nerede nereye neden nasıl kaç kaçtır kadar mı mi mu mü",
  id: "apa apakah siapa kapan mana mengapa bagaimana berapa",
  vi: "gì nào ai đâu sao bao nhiêu mấy",
  ru: "что чего чем кто кого кому кем когда где куда откуда почему зачем как сколько какой какая какое какие какого каком какую каких каким каков какова каково каковы ли",
  el: "τι ποιος ποια ποιο ποιοι ποιες ποιον ποιου πότε πού πώς γιατί πόσο πόσα πόσοι πόσες",
  ar: "ما ماذا متى أين كيف لماذا كم أي هل هو هي",
  hi: "क्या कौन किस किसने किसे किसके किसकी किसका किन कब कहाँ कहां क्यों कैसे कितना कितने कितनी",
};

const SPACED = new Set(Object.values(WORDS).flatMap((list) => list.split(/\s+/)));

/** Korean words that begin so, with whatever ending. */
const KOREAN =
  /^(무엇|무슨|무어|뭐|뭔|누구|누가|언제|어디|어느|어떤|어떻|어떠|얼마|몇|며칠|왜$|알려|말해|찾아|설명해|궁금|줘$|주세요|좀$|[되있하]나요|인가요?$|문서에|파일에|첨부[한된]|안녕|[해돼]야|[해돼]$|해요$|가능(?:한가|한지|해|하[나죠]|합니|할까)|[되돼있없][어나]?요$|혹시$|저희$)/u;
const UNSPACED =
  /[为為]什[么麼]|什[么麼]时候|什[么麼]|甚麼|怎[么麼][样樣]?|如何|多少|多久|哪[里裡个個些一种種位]?|何[时時]|[谁誰几吗嗎呢]|[请請][问問]|ですか|ますか|でしょうか|教えて(?:ください)?|いくら|いくつ|いつ|どこ|どれ|どの|どう|なぜ|何|อะไร|ใคร|ที่ไหน|เมื่อไ(?:ห)?ร่?|เท่าไ(?:ห)?ร่?|อย่างไร|ทำไม|ไหน|ใด|กี่/gu;

export function withoutQuestionWords(question: string): string {
  return question
    .normalize()
    .replace(UNSPACED, " ")
    .replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => {
      // IT and WHO are names, though "it" and "who" are not.
      const isAcronym = /^[A-Z]{2,}$/.test(word) && /[^\P{L}A-Z]/u.test(question);
      return !isAcronym && (SPACED.has(word.toLowerCase()) || KOREAN.test(word)) ? " " : word;
    });
}

const ENGLISH = new Set(WORDS.en.split(/\s+/));

/** Whether its words in Latin letters can be taken for English. */
export function isEnglishSpelt(question: string): boolean {
  const words = question.toLowerCase().match(/\p{sc=Latin}+|\p{sc=Greek}+/gu) ?? [];
  const english = words.filter((word) => ENGLISH.has(word)).length;
  const other = words.filter((word) => !ENGLISH.has(word) && (SPACED.has(word) || /[^a-z]/.test(word))).length;
  return english > other || other === 0;
}
