import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTranscript } from "./transcript.ts";

const formatLine = (type, payload) => `${JSON.stringify({ type, payload })}\n`;
const formatTurn = (id, sandboxType) =>
  formatLine("event_msg", { type: "task_started", turn_id: id }) +
  formatLine("turn_context", { turn_id: id, approval_policy: "on-request", sandbox_policy: { type: sandboxType } });
const SCRIPT = formatLine("response_item", { type: "custom_tool_call", name: "exec", call_id: "a", input: "" });
const LONG_LINE = formatLine("response_item", { type: "message", text: "é".repeat(700_000) });

function readText(text, turnId) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "preflight-transcript-"));
  writeFileSync(join(directory.path, "rollout.jsonl"), text);
  return readTranscript(join(directory.path, "rollout.jsonl"), turnId);
}

test("each turn has its own settings and calls, across long lines and an unfinished last line", () => {
  const text = `${formatTurn("1", "danger-full-access")}${SCRIPT}${LONG_LINE}${formatTurn("2", "read-only")}${LONG_LINE}{"ty`;
  const [first, second] = [readText(text, "1"), readText(text, "2")];
  expect([first.settings.sandboxType, first.calls.hasScript]).toEqual(["danger-full-access", true]);
  expect([second.settings.sandboxType, second.calls.hasScript]).toEqual(["read-only", false]);
});

test.each([
  ["whose start is missing", SCRIPT],
  ["with a malformed line", `${formatTurn("1", "read-only")}{\n${SCRIPT}`],
])("the calls of a turn %s are not known", (_, text) => {
  expect(readText(text, "1").calls).toBeUndefined();
});
