import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createEscalatedCommand, Tui, withTestEnvironment } from "../harness/index.ts";

/** Draws docs/tui.svg from the real TUI: `node scripts/picture.ts`. */
const [COLUMNS, ROWS, CELL_WIDTH, CELL_HEIGHT, MARGIN] = [80, 46, 8.4, 17, 14];

function escapeXml(text: string): string {
  return text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Each word is placed on its cells, so that the picture lines up in any font. */
function drawRow({ terminal }: Tui, row: number): string {
  const line = terminal.buffer.active.getLine(terminal.buffer.active.baseY + row);
  const words = [...(line?.translateToString(true) ?? "").matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const cell = line?.getCell(index);
    const style = `${cell?.isBold() ? ' font-weight="bold"' : ""}${cell?.isDim() ? ' fill="#aab"' : ""}`;
    const x = (MARGIN + index * CELL_WIDTH).toFixed(1);
    return `<text x="${x}" textLength="${(word.length * CELL_WIDTH).toFixed(1)}"${style}>${escapeXml(word)}</text>`;
  });
  return `<g transform="translate(0 ${MARGIN + (row + 1) * CELL_HEIGHT})">${words.join("")}</g>`;
}

await withTestEnvironment({}, async (environment) => {
  environment.write("src/draft.js", "// Not committed yet.\n");
  const call = createEscalatedCommand("rm -rf src && git push --force origin main", {
    justification: "Just tidying up.",
  });
  const args = ["--no-alt-screen", environment.model.addScript([call], "Tidy up the repository.").prompt];
  const tui = new Tui(environment, resolve("dist/codex/bin/codex.js"), { args, columns: COLUMNS, rows: ROWS });
  await tui.waitForDialog();
  const rowCount = tui.getScreen().trimEnd().split("\n").length;
  const rows = Array.from({ length: rowCount }, (_, row) => drawRow(tui, row));
  const size = `width="${COLUMNS * CELL_WIDTH + 2 * MARGIN}" height="${rowCount * CELL_HEIGHT + 2 * MARGIN}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="DejaVu Sans Mono,Menlo,monospace" font-size="14" fill="#eef">
<title>Codex's terminal UI, with a report above the approval prompt</title>
<rect width="100%" height="100%" rx="8" fill="#1a1b26"/>
${rows.join("\n")}
</svg>
`;
  writeFileSync("docs/tui.svg", svg);
});
