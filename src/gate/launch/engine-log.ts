import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import type { TomlTable } from "../../platform/toml-file.ts";
import { isListOfIgnoredSettings, isReviewerKeyWarning } from "../session/config-warnings.ts";

const DEPRECATED_OVERRIDE = /(?:^Warning|legacy_cli\S*): -c\/--config for (\w+)\S* is deprecated/;

export function isDeprecationWarning(line: string): boolean {
  return DEPRECATED_OVERRIDE.test(line);
}

/** Whether `line` is Codex's deprecation warning for an override that the gate added: one that is not in `flags`. */
function isAboutAddedOverride(line: string, flags: TomlTable): boolean {
  const key = DEPRECATED_OVERRIDE.exec(stripVTControlCharacters(line))?.[1];
  return key !== undefined && !(key in flags);
}

/** The list of ignored settings keeps its heading only if something other than Preflight's keys is on it. */
export function forwardEngineLog(log: Readable, flags: TomlTable): void {
  let heading = "";
  createInterface({ input: log }).on("line", (line) => {
    if (isListOfIgnoredSettings(line)) {
      heading = `${line}\n`;
    } else if (!isReviewerKeyWarning(line) && !isAboutAddedOverride(line, flags)) {
      process.stderr.write(`${line.startsWith("  ") ? heading : ""}${line}\n`);
      heading = "";
    }
  });
}

const LOG_ENTRY = /^\d{4}-\d\d-\d\dT\S+ +[A-Z]+ /;
/** Start-up warnings, which the client prints, and refusals, which the gate has explained. */
const DUPLICATE_ENTRY =
  / ERROR codex_app_server: | WARN codex_app_server::legacy_cli: | ERROR codex_core::tools::router: .*[Rr]ejected/;

/** A local `exec` has the engine's log on its own stderr. */
export function forwardExecLog(log: Readable, hasColour: boolean): void {
  let isForwarding = false;
  createInterface({ input: log }).on("line", (line) => {
    const plainLine = stripVTControlCharacters(line);
    if (LOG_ENTRY.test(plainLine)) isForwarding = !DUPLICATE_ENTRY.test(plainLine);
    else if (plainLine.startsWith("Error")) isForwarding = false;
    if (isForwarding) process.stderr.write(`${hasColour ? line : plainLine}\n`);
  });
}
