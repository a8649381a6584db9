import { expect, test } from "vitest";
import { resolveCommandCall } from "./command-call.ts";
import { PendingCalls } from "./pending-calls.ts";
import { readScript } from "./script/read-script.ts";
import { UNKNOWN } from "./script/value.ts";

const SANDBOXED = 'await tools.exec_command({ cmd: "x" });';
const ESCALATED = 'await tools.exec_command({ cmd: "x", sandbox_permissions: "require_escalated" });';

const createScript = (id, input) => ({ type: "custom_tool_call", name: "exec", call_id: id, input });
const createOutput = (id, output, name) => ({ type: "custom_tool_call_output", call_id: id, output, name });
const createWait = (status) => [
  { type: "function_call", name: "wait", call_id: "wait", arguments: '{"cell_id":"1"}' },
  { type: "function_call_output", call_id: "wait", output: [{ text: `${status}\nWall time` }] },
];
const YIELDED = createOutput("a", "Script running with cell ID 1\nWall time");

test.each([
  ["has completed", [createOutput("a", "Script completed\n")], "use_default"],
  ["has yielded", [YIELDED], undefined],
  ["has yielded and was awaited to its end", [YIELDED, ...createWait("Script completed")], "use_default"],
  ["has yielded twice", [YIELDED, ...createWait("Script running with cell ID 1")], undefined],
  ["has yielded, and `wait` failed", [YIELDED, ...createWait("Script failed")], undefined],
  ["imitates its own end with `notify`", [createOutput("a", "Script completed", "exec"), YIELDED], undefined],
  ["shares its id with one that completed", [createScript("a", ""), createOutput("a", "Script completed")], undefined],
])("a sandboxed call after an escalating script that %s", (_, items, expected) => {
  const calls = new PendingCalls();
  for (const item of [createScript("a", ESCALATED), ...items, createScript("b", SANDBOXED)]) calls.recordItem(item);
  expect(resolveCommandCall(calls.listCandidates("exec-1"), "x").sandboxPermissions).toBe(expected);
});

test("an escalated command with a preamble is not taken for a sandboxed call whose command is computed", () => {
  const candidates = readScript(`${ESCALATED} await tools.exec_command({ cmd: load("cmd") });`);
  expect(resolveCommandCall(candidates, "preamble; x").sandboxPermissions).toBeUndefined();
  expect(resolveCommandCall(candidates, "y").sandboxPermissions).toBe("use_default");
});

function createDoublingScript(first, double) {
  const constants = Array.from({ length: 60 }, (_, index) => `const v${index + 1} = ${double(`v${index}`)};`);
  return `const v0 = ${first}; ${constants.join("")} tools.exec_command({ cmd: v60 });`;
}

test.each([
  ["a syntax error", `${SANDBOXED} (`],
  ["too many characters", SANDBOXED + " ".repeat(256 * 1024)],
  ["deep nesting", `${SANDBOXED} ${"[".repeat(300)}${"]".repeat(300)}`],
  ["a string that doubles", createDoublingScript('"x"', (name) => `${name} + ${name}`)],
  ["an array that doubles", createDoublingScript("[1]", (name) => `[...${name}, ...${name}]`)],
  ["branches that double", createDoublingScript('"x"', (name) => `load("a") ? ${name} : ${name}`)],
  ["a cyclic constant", "const a = b, b = a; tools.exec_command(a);"],
  ["another tool that runs commands", 'tools.shell_command({ command: "x" });'],
])("a script with %s proves nothing", (_, source) => {
  expect(readScript(source)).toEqual([UNKNOWN]);
});
