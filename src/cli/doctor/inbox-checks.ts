import type { ConfigLayers } from "../../codex/config/layers.ts";
import { inferWritableRoots } from "../../codex/config/writable-roots.ts";
import { findOpenInbox, findOverlappingRoot, openSpool } from "../../inbox/spool.ts";
import { DEFAULT_REVIEW_TIMEOUT_MS } from "../../protocol/request.ts";
import { type CheckResult, createSuccess, createWarning } from "./check.ts";

export function checkInbox(layers: ConfigLayers, cwd: string, timeoutMs: number): CheckResult[] {
  const directory = openSpool(layers.home);
  const root = findOverlappingRoot(directory, inferWritableRoots(layers, cwd));
  const timeLimit = `A person has ${Math.floor(timeoutMs / 1000)} s to answer.`;
  const warnings = [
    root !== undefined &&
      createWarning(
        "inbox",
        `The agent can write to ${root}, and so to ${directory}. The inbox is not used there.`,
        "Start Codex in a project's directory, with a sandbox and no writable root above CODEX_HOME.",
      ),
    timeoutMs <= DEFAULT_REVIEW_TIMEOUT_MS &&
      createWarning("inbox", timeLimit, `Set approvals_reviewer_timeout_ms = 600000 in ${layers.userFile}`),
  ].filter((warning) => warning !== false);
  const state = findOpenInbox(directory) ? "An inbox is open." : "No inbox is open; run: preflight inbox";
  return warnings.length > 0 ? warnings : [createSuccess("inbox", `${timeLimit} ${state}`)];
}
