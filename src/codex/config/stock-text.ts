import { parse } from "smol-toml";
import { REVIEWER_KEYS } from "./reviewer.ts";

function tryParseStatement(lines: string[]): Record<string, unknown> | undefined {
  try {
    return parse(lines.join("\n"), { integersAsBigInt: "asNeeded" });
  } catch {
    return undefined;
  }
}

const REVIEWER_STATEMENT = /^\s*["']?approvals_reviewer/;
const MAX_STATEMENT_LINES = 200;

/** A config file without what stock Codex rejects, line for line, so that Codex's errors name the right line. */
export function toStockConfigText(text: string): string {
  const lines = text.split(/\r?\n/);
  for (const [start, line] of lines.entries()) {
    if (!REVIEWER_STATEMENT.test(line)) continue;
    for (let end = start + 1; end <= start + MAX_STATEMENT_LINES; end++) {
      const statement = tryParseStatement(lines.slice(start, end));
      if (!statement) continue;
      const isPreflightSetting =
        statement.approvals_reviewer === "command" || REVIEWER_KEYS.some((key) => key in statement);
      if (isPreflightSetting) lines.fill("", start, end);
      break;
    }
  }
  return lines.join("\n");
}
