const ROW = 34;
const LABEL_WIDTH = 230;
const BAR_WIDTH = 400;

/** Horizontal bars, readable on a light page and on a dark one. */
export function barChart(title: string, bars: Record<string, number>): string {
  const most = Math.max(...Object.values(bars));
  const rows = Object.entries(bars).map(([label, value], index) => {
    const y = 44 + index * ROW;
    const width = Math.round((value / most) * BAR_WIDTH);
    const figure = value.toLocaleString("en", { maximumSignificantDigits: 3 });
    return `  <text x="${LABEL_WIDTH - 10}" y="${y + 16}" text-anchor="end">${label}</text>
  <rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="22" rx="3" fill="${label.startsWith("a2a-team") ? "#4f46e5" : "#9ca3af"}"/>
  <text x="${LABEL_WIDTH + width + 8}" y="${y + 16}">${figure}</text>`;
  });
  const size = `width="${LABEL_WIDTH + BAR_WIDTH + 80}" height="${52 + rows.length * ROW}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14" fill="#1f2937">
  <title>${title}</title>
  <rect width="100%" height="100%" rx="8" fill="#fff"/>
  <text x="16" y="26" font-weight="bold">${title}</text>
${rows.join("\n")}
</svg>
`;
}
