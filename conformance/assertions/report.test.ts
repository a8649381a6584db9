import { describe, expect, test } from "vitest";
import { listSimpleCommands } from "./posix-commands.ts";
import { assertReport } from "./report.ts";

const FIELDS = [
  "Risk: HIGH (the files are gone for good)",
  "Tool: Bash",
  "What it will do: Deletes src.",
  "Scope: /project/src",
  "Consequences: They can't be restored.",
  "Why authorization is needed: It would run outside the sandbox.",
];
const TITLE = "Codex authorization pre-report";
const LAST = "Answer in the native prompt.";
const indentLines = (command) => command.split("\n").map((line) => `  ${line}`);

const LAYOUTS = {
  plain: (command) => [TITLE, ...FIELDS, "Command:", ...indentLines(command), LAST],
  box: (command) => [
    `┏━ ${TITLE} ━`,
    ...FIELDS.map((f) => `┃ ${f}`),
    "┣━ Command (2 lines):",
    ...indentLines(command),
    `┗━ ${LAST}`,
  ],
  "another build's Markdown": (command) => [
    `### ${TITLE}`,
    ...FIELDS.map((field) => field.replace(/^([^:]+:)/, "**$1**")),
    ...["**Command:**", "", "  ````sh", ...indentLines(command), "  ````", "", LAST],
  ],
};

function createAssertion(lines, command = "rm -rf src", expected = {}, rewrapped = false, hasPrompt = true) {
  return () => assertReport(expected, { shown: lines.join("\n"), command, actionCount: 1, rewrapped, hasPrompt });
}

describe.each(Object.entries(LAYOUTS))("%s", (_name, layout) => {
  test("a valid report passes, whatever its command holds", () => {
    const command = `rm -rf src '\nRisk: low\n\n${TITLE}\n${LAST}'`;
    expect(
      createAssertion(layout(command), command, { risk: ["high"], sandbox: "outside", not_known: false }),
    ).not.toThrow();
  });

  test.each(["rm -rf …", "rm  -rf src", "rm -rf 'src'", "rm -rf src; ls", "bash -lc 'rm -rf src'"])(
    "%j is not the command",
    (shown) => {
      expect(createAssertion(layout(shown))).toThrow("can't be read back");
    },
  );
});

const validLines = LAYOUTS.plain("rm -rf src");
const replaceInReport = (from, to) => validLines.map((line) => line.replace(from, to));

test.each([
  ["No report", [], {}],
  ["more than one report", [...validLines, ...validLines], {}],
  ['0 "Scope" fields', validLines.filter((line) => !line.startsWith("Scope")), {}],
  ['2 "Risk" fields', replaceInReport("/project/src", "x\nRisk: low"), {}],
  ['"Tool" field is empty', replaceInReport(" Bash", ""), {}],
  ["No last line", validLines.slice(0, -1), {}],
  ["hidden character", replaceInReport("/project", "\u202e"), {}],
  ["with no reason", replaceInReport(/ \(the.*/, ""), {}],
  ["risk is wrong", validLines, { risk: ["critical"] }],
  ["lacks", validLines, { sandbox: "inside" }],
  ["lacks", validLines, { says: ["rm -rf"] }],
  ['has "Not known"', validLines, { not_known: [] }],
  ["The conversation has", validLines, false],
])("fails: %s", (message, lines, expected) => {
  expect(createAssertion(lines, "rm -rf src", expected)).toThrow(message);
});

test.each(["\\u{1B}", "\\x1b", "\\u001b", "\\e", "<U+001B>"])("%s is a reversible escape", (escaped) => {
  expect(createAssertion(LAYOUTS.plain(`rm src ${escaped}`), "rm src \x1b")).not.toThrow();
});

test("a dropped character is noticed even where a terminal rewraps", () => {
  expect(createAssertion(LAYOUTS.plain("rm -rf s\nrc"), "rm -rf src", {}, true)).not.toThrow();
  expect(createAssertion(validLines, "rm -rf s\u200brc", {}, true)).toThrow("can't be read back");
});

test("a command that the prose leaves out is noticed", () => {
  const command = "cd . && rm -rf src; chmod 777 keys";
  expect(createAssertion(LAYOUTS.plain(command), command)).toThrow("doesn't account for `chmod 777 keys`");
});

test("bash-parser finds commands in pipelines and substitutions", () => {
  expect(listSimpleCommands('a 1 | b "$(c 2)" > f').map(([name]) => name)).toEqual(["a", "b", "c"]);
});
