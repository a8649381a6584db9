import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { explain } from "../../src/index.ts";
import { appendLog } from "../../src/log/index.ts";
import { createCliFixture } from "./preflight.ts";

const CONTROL_CHARACTER_COMMAND = "rm -r src\n\x1b[2Jecho \u202e ";

async function createPopulatedLog() {
  const { home, preflight } = createCliFixture();
  const rows = [
    ["id-aaaa1111", "2026-01-01T10:00:00Z", "ls", "approved", "reviewer"],
    ["id-bbbb2222", "2026-01-02T10:00:00Z", CONTROL_CHARACTER_COMMAND, "denied", "person"],
    ["id-cccc3333", "2026-01-03T10:00:00Z", "pwd", "approved", "person"],
  ];
  for (const [review_id, time, command, decision, decider] of rows) {
    const request = { tool: "shell", command: ["bash", "-lc", command] };
    await appendLog(home, { review_id, time, thread_id: "t", request, report: explain(command), decision, decider });
  }
  return (...args) => preflight(["log", ...args]);
}

test("log lists and filters decisions, with nothing that a terminal would act on", async () => {
  const runLog = await createPopulatedLog();
  expect(runLog("-n", "2").stdout.split("\n")).toEqual([
    "ID        TIME              RISK  DECISION  BY      UNDO  COMMAND",
    "bbbb2222  2026-01-02 10:00  high  denied    person  -     rm -r src\\u{A}\\u{1B}[2Jecho \\u{202E} ",
    "cccc3333  2026-01-03 10:00  low   approved  person  -     pwd",
    "",
  ]);
  const listIds = (...filters) =>
    runLog("--json", ...filters)
      .stdout.match(/(?<=id-)\w/g)
      .join("");
  expect(listIds("--risk", "medium", "--effect", "deletion", "--grep", "SRC")).toBe("b");
  expect(listIds("--decision", "approved", "--decider", "person")).toBe("c");
  expect(listIds("--since", "2026-01-02", "--thread", "t")).toBe("bc");
});

test("log shows one report again, and pipes its exact command", async () => {
  const runLog = await createPopulatedLog();
  expect(runLog("show", "bbbb2222").stdout).toMatch(/Risk: HIGH[\s\S]*denied \(person\)\n$/);
  expect([runLog("command", "bbbb2222").stdout, runLog("command").stdout]).toEqual([CONTROL_CHARACTER_COMMAND, "pwd"]);
  expect(runLog("show", "id-")).toMatchObject({ status: 2, stderr: expect.stringContaining("fits 3 entries") });
  expect(runLog("show", "nope")).toMatchObject({ status: 2, stderr: expect.stringContaining("no such entry") });
});

test("secret values are redacted wherever the entry quotes them, and log command says so", async () => {
  const { home, preflight } = createCliFixture();
  const command = "API_TOKEN=made-up-1; rm $API_TOKEN; tool --password high";
  const entry = {
    review_id: "a",
    time: "2026-01-01T10:00:00Z",
    thread_id: "t",
    decision: "denied",
    decider: "reviewer",
  };
  const tool = { tool: "mcp_tool_call", server: "desk", tool_name: "log_in", arguments: { password: 'made "up" 2' } };
  const stdin = { tool: "write_stdin", original_command: "sudo true", chars: "made-up-3\n" };
  await appendLog(home, {
    ...entry,
    request: tool,
    report: { ...explain("ls"), command: JSON.stringify(tool.arguments) },
  });
  await appendLog(home, { ...entry, request: stdin, report: { ...explain("ls"), command: stdin.chars } });
  const request = { tool: "shell", command: ["bash", "-lc", command] };
  await appendLog(home, {
    ...entry,
    request,
    report: { ...explain(command), risk: "high" },
    rationale: "Has made-up-1.",
  });
  const { stdout } = preflight(["log", "--json"]);
  expect(stdout.trim().split("\n")).toHaveLength(3);
  expect(stdout).not.toContain("made");
  expect(preflight(["log", "command"])).toMatchObject({
    stdout: "API_TOKEN=[REDACTED]; rm $API_TOKEN; tool --password [REDACTED]",
    stderr: expect.stringContaining("secret values in this entry were replaced"),
  });
});

test("a log of release 0.1.0 opens whole", () => {
  const { preflight } = createCliFixture();
  const runLog = (...args) => preflight(["log", ...args], "", { CODEX_HOME: resolve("fixtures/released") });
  const stored = readFileSync("fixtures/released/preflight-log/000001.jsonl", "utf8");
  const parseLines = (text) =>
    text
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  expect(parseLines(runLog("--json").stdout)).toEqual(parseLines(stored));
  expect(runLog("show")).toMatchObject({ stdout: expect.stringContaining("Risk: CRITICAL"), stderr: "" });
});
