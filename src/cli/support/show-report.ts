import type { Report } from "../../protocol/report.ts";
import { renderReport, toPrintableJson } from "../../report/index.ts";
import { writeOutput } from "./streams.ts";

export const FORMATS = ["box", "plain", "json"] as const;

export function printReport(report: Report, format: (typeof FORMATS)[number]): Promise<void> {
  if (format === "json") return writeOutput(`${toPrintableJson(report, 2)}\n`);
  const { isTTY, columns } = process.stdout;
  return writeOutput(
    `${renderReport(report, { format, columns, hasPrompt: false, colour: isTTY && process.stdout.hasColors() })}\n`,
  );
}
