/**
 * Models differ in what they call unrelated: a cosine of 0.05 for some and 0.75 for others, and more still for a
 * script that they cannot read. A question's likeness to these texts measures it, so that one threshold serves all.
 */
const BY_SCRIPT = {
  Latin: [
    "Glaciers carve deep valleys as they move, and leave ridges of gravel behind when they melt.",
    "The violinist tuned her strings twice, and then waited in the wings until the hall fell quiet.",
  ],
  Hangul: [
    "꿀벌은 춤을 추어 먹이가 있는 방향과 거리를 다른 벌에게 알린다.",
    "도자기는 흙을 빚어 그늘에서 말린 뒤, 유약을 바르고 가마에서 두 번 구워 만든다.",
  ],
  Han: [
    "蜜蜂用舞蹈告诉同伴食物所在的方向和距离。",
    "制作瓷器时，人们先把泥土做成形，在阴处晾干，再上釉并放入窑中烧制。",
  ],
  Hiragana: [
    "ミツバチはダンスによって、えさのある方向と距離を仲間に伝える。",
    "陶器は、土をこねて日陰で乾かしてから、うわぐすりをかけて窯で焼いて作る。",
  ],
  Cyrillic: [
    "Пчёлы танцем сообщают друг другу направление и расстояние до пищи.",
    "Глиняную посуду сушат в тени, покрывают глазурью и дважды обжигают в печи.",
  ],
  Arabic: ["يرقص النحل ليخبر بقية الخلية باتجاه الطعام وبعده.", "يجفف الفخار في الظل ثم يطلى ويحرق في الفرن مرتين."],
  Devanagari: [
    "मधुमक्खियाँ नाचकर एक दूसरे को भोजन की दिशा और दूरी बताती हैं।",
    "मिट्टी के बर्तन छाया में सुखाकर भट्ठी में दो बार पकाए जाते हैं।",
  ],
  Thai: ["ผึ้งเต้นรำเพื่อบอกทิศทางและระยะทางของอาหารแก่ผึ้งตัวอื่น", "เครื่องปั้นดินเผาต้องผึ่งในที่ร่มก่อนเคลือบและเผาในเตาสองครั้ง"],
};

const SCRIPTS = Object.entries(BY_SCRIPT).map(([name, texts]) => ({
  letters: new RegExp(`\\p{sc=${name}}`, "gu"),
  texts,
}));

export const UNRELATED_TEXTS: string[] = Object.values(BY_SCRIPT).flat();

/** Those of the unrelated texts that are in the script which this text mostly uses. */
export function unrelatedTo(text: string): string[] {
  const counts = SCRIPTS.map(({ letters }) => text.match(letters)?.length ?? 0);
  return SCRIPTS[counts.indexOf(Math.max(...counts))]?.texts ?? [];
}
