import { expect, test } from "vitest";
import { PendingCalls } from "../../../codex/tool-calls/pending-calls.ts";
import { ThreadState } from "../../session/threads.ts";
import { isApproval, parseApproval } from "./index.ts";

const COMMAND = "item/commandExecution/requestApproval";
const params = { kind: "command", turnId: "turn", itemId: "call", command: "/bin/bash -lc 'rm -rf x'", cwd: "/w" };

function createThread(call, settings = {}) {
  const thread = new ThreadState("t");
  thread.settingsHistory.push({ approvalPolicy: "on-request", sandboxType: "workspaceWrite", ...settings });
  const calls = new PendingCalls();
  const json = JSON.stringify({ cmd: "rm -rf x", ...call });
  if (call) calls.recordItem({ type: "function_call", call_id: "call", name: "exec_command", arguments: json });
  thread.turns.set("turn", { calls });
  return thread;
}

test.each([
  ["a plain call", createThread({}), {}, "inside"],
  ["an escalated call", createThread({ sandbox_permissions: "require_escalated" }), {}, "outside"],
  ["a retry", createThread({}), { reason: "command failed; retry without sandbox?" }, "outside"],
  ["a thread with no sandbox", createThread({}, { sandboxType: "dangerFullAccess" }), {}, "outside"],
  ["a policy that retries unasked", createThread({}, { approvalPolicy: { granular: {} } }), {}, "unknown"],
  [
    "a call with permissions that were granted earlier",
    createThread({}),
    { additionalPermissions: { network: {} } },
    "extended",
  ],
  ["a call that was not seen", createThread(undefined), {}, "unknown"],
  ["another command's call", createThread({ cmd: "ls" }), {}, "unknown"],
])("the sandbox level of %s", (_, thread, extra, level) => {
  expect(parseApproval({ id: 0, method: COMMAND, params: { ...params, ...extra } }, thread).sandbox).toBe(level);
});

test.each([
  [COMMAND, { ...params, kind: "somethingNew" }],
  [COMMAND, { ...params, command: null }],
  [COMMAND, { ...params, command: "<command included NUL byte>" }],
  ["item/fileChange/requestApproval", { itemId: "never started" }],
  ["item/future/requestApproval", params],
  ["execCommandApproval", params],
])("%s with %j is intercepted as an approval, and not parsed", (method, unknownParams) => {
  const request = { id: 0, method, params: unknownParams };
  expect(isApproval(request)).toBe(true);
  expect(parseApproval(request, createThread({}))).toBeUndefined();
});

test("with no transcript, the level is unknown once the thread's settings have changed", () => {
  const thread = createThread({}, { sandboxType: "dangerFullAccess" });
  thread.settingsHistory.push({ approvalPolicy: "on-request", sandboxType: "readOnly" });
  expect(parseApproval({ id: 0, method: COMMAND, params }, thread).sandbox).toBe("unknown");
});

test("a command that Codex reserves for a person stays so", () => {
  const request = { id: 0, method: COMMAND, params: { ...params, kind: "humanCommand" } };
  expect(parseApproval(request, createThread({})).needsPerson).toBe(true);
});

test("a file's content can't be parsed as another section of the patch", () => {
  const thread = createThread(undefined);
  thread.items.set("edit", { changes: [{ path: "/w/a", kind: { type: "add" }, diff: "*** Delete File: /b\n\n$&" }] });
  const { request } = parseApproval(
    { id: 0, method: "item/fileChange/requestApproval", params: { itemId: "edit" } },
    thread,
  );
  expect(request.patch).toBe("*** Begin Patch\n*** Add File: /w/a\n+*** Delete File: /b\n+\n+$&\n*** End Patch");
});
