// Three invented companies' shared folders, model-written, with model-labelled questions in NAME/questions.jsonl.
// The sources are text: `X.docx.md`, `X.pdf.md` and `X.xlsx.csv` are converted, and every other file is copied.
import { execFile } from "node:child_process";
import { copyFile, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import MarkdownIt from "markdown-it";

const formats = [
  { suffix: ".docx.md", type: "docx", from: "html", filter: "HTML (StarWriter)" },
  { suffix: ".pdf.md", type: "pdf", from: "html", filter: "HTML (StarWriter)" },
  // Comma, double quote, UTF-8, from line 1.
  { suffix: ".xlsx.csv", type: "xlsx", from: "csv", filter: "CSV:44,34,76,1" },
];

function toHtml(markdown: string): string {
  const body = new MarkdownIt({ html: true })
    .render(markdown)
    .replace(/<!-- page -->\s*<(\w+)/g, '<$1 style="page-break-before: always"')
    .replaceAll("<table", '<table border="1" cellpadding="4" cellspacing="0" width="100%"');
  return `<!doctype html><html><head><meta charset="utf-8"></head><body>${body}</body></html>`;
}

/** Writes the office `name` (`first`, `second` or `third`) into `dir`. Needs LibreOffice's `soffice` on the path. */
export async function makeOffice(name: string, dir: string): Promise<void> {
  const root = fileURLToPath(new URL(`${name}/files`, import.meta.url));
  const sources: string[] = [];
  for (const path of (await readdir(root, { recursive: true })).sort()) {
    if (!(await stat(join(root, path))).isFile()) continue;
    await mkdir(dirname(join(dir, path)), { recursive: true });
    if (formats.some(({ suffix }) => path.endsWith(suffix))) sources.push(path);
    else await copyFile(join(root, path), join(dir, path));
  }

  const work = await mkdtemp(join(tmpdir(), "office-"));
  try {
    for (const { suffix, type, from, filter } of formats) {
      const targets = new Map<string, string>();
      for (const path of sources.filter((source) => source.endsWith(suffix))) {
        // A sheet is named after its file, so the name is kept unless another folder has taken it.
        let stem = join(work, basename(path, suffix));
        while (targets.has(stem)) stem += "_";
        targets.set(stem, join(dir, `${path.slice(0, -suffix.length)}.${type}`));
        const text = await readFile(join(root, path), "utf8");
        await writeFile(`${stem}.${from}`, from === "html" ? toHtml(text) : text);
      }
      if (targets.size === 0) continue;
      await promisify(execFile)("soffice", [
        `-env:UserInstallation=${pathToFileURL(join(work, "profile"))}`,
        "--headless",
        `--infilter=${filter}`,
        ...["--convert-to", type, "--outdir", work],
        ...[...targets.keys()].map((stem) => `${stem}.${from}`),
      ]);
      for (const [stem, target] of targets) await copyFile(`${stem}.${type}`, target);
    }
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
