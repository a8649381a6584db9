import { REVIEWER_KEYS } from "../../codex/config/reviewer.ts";
import type { Relay } from "../relay/relay.ts";

const HEADING = /Codex is ignoring (\d+) unrecognized configuration settings?/;

export function isListOfIgnoredSettings(line: string): boolean {
  return HEADING.test(line);
}

/** A project's copy of the keys really is ignored, so that warning stays. */
export function isReviewerKeyWarning(line: string): boolean {
  return !line.startsWith("  project") && REVIEWER_KEYS.some((key) => line.endsWith(`\`${key}\` is ignored.`));
}

/** Removes `REVIEWER_KEYS` from the engine's list of unrecognized settings. Empty if it listed no others. */
export function removeReviewerKeyWarnings(text: string): string {
  const lines = text.split("\n");
  const removedCount = lines.filter(isReviewerKeyWarning).length;
  const count = Number(HEADING.exec(text)?.[1]);
  if (removedCount === 0 || !count) return text;
  const remainingCount = count - removedCount;
  const heading = `Codex is ignoring ${remainingCount} unrecognized configuration setting${remainingCount === 1 ? "" : "s"}`;
  return lines
    .filter((line) => !isReviewerKeyWarning(line) && (remainingCount > 0 || !HEADING.test(line)))
    .join("\n")
    .replace(HEADING, heading);
}

function filterWarningField<Field extends string, Params extends Record<Field, string>>(
  params: Params,
  field: Field,
): Params | false | undefined {
  const text = removeReviewerKeyWarnings(params[field]);
  if (text === params[field]) return undefined;
  return text !== "" && { ...params, [field]: text };
}

export function filterConfigWarnings(relay: Relay): void {
  relay.onNotification("configWarning", (params) => filterWarningField(params, "summary"));
  relay.onNotification("warning", (params) => filterWarningField(params, "message"));
}
