import type { RenderOptions } from "../../src/report/index.ts";

/** The command that a rendered report shows. Follows docs/report.md, and shares no code with the renderer. */
export function extractCommand(text: string, format: RenderOptions["format"]): string {
  const lines = text.split("\n");
  // After the command come the closing line and, in Markdown, a fence and a blank line.
  const end = lines.length - (format === "markdown" ? 3 : 1);
  const headerIndex = lines.findLastIndex((line, index) => index < end && !line.startsWith("  "));
  return lines
    .slice(headerIndex + (format === "markdown" ? 2 : 1), end)
    .map((line) => line.slice(2))
    .join("\n")
    .replace(/\\u\{([0-9A-F]{1,6})\}/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
}
