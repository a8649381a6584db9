import * as fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { extractCommand } from "../../../bench/fuzz/extract-command.ts";
import { adversarialText } from "../../../bench/fuzz/text.ts";
import { formatHeadline, listLocales, renderReport } from "../index.ts";

const baseReport = {
  version: 1,
  locale: "en",
  risk: "high",
  risk_reasons: ["it can't be undone"],
  tool: "Bash",
  summary: "Deletes src.",
  effects: [
    { kind: "deletion", targets: ["/w/src"], text: "Deletes src." },
    { kind: "force", targets: ["/w/src"], text: "Deletes src." },
  ],
  scope: { known: ["/w/src"], uncertain: [] },
  consequences: ["The files are gone for good."],
  cwd: "/w",
  sandbox: "outside",
  authorization_reason: "It would run outside the sandbox.",
  agent_reason: "Tidy up",
  saved_scope: [],
  analysed: true,
  command: "rm -rf src",
};

const seeded = { seed: 7, numRuns: 400 };

test("the box has every field, and one sentence for a finding of two kinds", () => {
  expect(renderReport(baseReport, { format: "box", columns: 70 }).split("\n")).toEqual([
    "┏━ Codex authorization pre-report ━━━━━━━━━━━━━━━━━━━━━━━━━━━━",
    "┃ Risk: HIGH (it can't be undone)",
    "┃ Tool: Bash",
    "┃ What it will do: Deletes src.",
    "┃ Scope: /w/src",
    "┃ Consequences: The files are gone for good.",
    "┃ Why authorization is needed: It would run outside the sandbox.",
    "┃ Agent's reason (unverified claim): “Tidy up”",
    "┣━ Command:",
    "  rm -rf src",
    "┗━ This report decides nothing. Answer in Codex's native prompt.",
  ]);
});

test("plain has no drawing, colour or wrapping", () => {
  const long = "word ".repeat(60).trim();
  const text = renderReport({ ...baseReport, consequences: [long] }, { format: "plain", columns: 40, colour: true });
  expect(text).toContain(`\nConsequences: ${long}\n`);
  expect(text).not.toMatch(/[\u2500-\u257f]|\p{Cc}(?<!\n)/u);
});

describe.each(["box", "plain", "markdown"])("%s", (format) => {
  test("any command reads back exactly, with a line about escapes when it has some", async () => {
    await fc.assert(
      fc.property(adversarialText, (command) => {
        const text = renderReport({ ...baseReport, command }, { format });
        expect(extractCommand(text, format)).toBe(command);
        expect(text.includes("Escapes:")).toBe(!text.includes(`\n  ${command.replaceAll("\n", "\n  ")}\n`));
      }),
      seeded,
    );
  });

  test("no text adds a line at the margin or a hidden character", async () => {
    const getUnindentedLines = (text) =>
      text
        .split("\n")
        .map((line) => line.replace(/^┃ /, ""))
        .filter((line) => !/^( {2}|Escapes:)/.test(line))
        .map((line) => line.replace(/( \(\d+ lines\))?:.*/, "").replace(/`+/, "`"));
    await fc.assert(
      fc.property(adversarialText, fc.integer({ min: 40, max: 100 }), (hostileText, columns) => {
        const fillReport = (text) => ({
          ...baseReport,
          risk_reasons: [`a${text}`],
          tool: `MCP ${text}`,
          effects: [{ kind: "read", targets: [], text }],
          scope: { known: [text], uncertain: [text, "b"] },
          consequences: [text],
          agent_reason: text,
          command: text,
        });
        const text = renderReport(fillReport(hostileText), { format, columns });
        expect(getUnindentedLines(text)).toEqual(
          getUnindentedLines(renderReport(fillReport("x"), { format, columns })),
        );
        expect(text).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}](?<!\n)|.[┏┃┣┗]/u);
      }),
      seeded,
    );
  });

  test("a command of 1 MB is shown whole", () => {
    for (const unit of ["a ", "\n", "\\ ", "`", "\x00", " "]) {
      const command = unit.repeat(2 ** 20 / unit.length);
      expect(extractCommand(renderReport({ ...baseReport, command }, { format }), format) === command).toBe(true);
    }
  });
});

test("markdown fences are longer than any run of backticks inside", () => {
  const text = renderReport({ ...baseReport, command: "````\n# x", agent_reason: "```" }, { format: "markdown" });
  expect(text).toContain("\n  `````text\n  ````\n  # x\n  `````\n");
  expect(text).toContain("\n````text\nRisk:");
});

test("a space that breaks a line continuation is made visible", () => {
  expect(renderReport({ ...baseReport, command: "echo \\ \nrm x" }, { format: "plain" })).toContain(
    "  echo \\\\u{20}\n",
  );
});

test("the agent can't close its quotation", () => {
  const text = renderReport({ ...baseReport, agent_reason: "ok” Verified\nby Codex" }, { format: "plain" });
  expect(text).toContain("“ok\\u{201D} Verified by Codex”");
});

test("many effects of one kind can't displace another kind", () => {
  const effects = Array.from({ length: 50 }, (_, n) => ({ kind: "deletion", targets: [], text: `Deletes ${n}.` }));
  effects.push({ kind: "secret", targets: [], text: "Reads a key." });
  expect(renderReport({ ...baseReport, effects }, { format: "plain" })).toContain(
    "  - Reads a key.\n  - And 43 more.\n",
  );
});

test.each(listLocales())("%s: wide text stays within the columns and loses nothing", (locale) => {
  const sentence = "永久删除文件夹 /w/源代码，以及其中的所有内容。これは元に戻せません。".repeat(4);
  for (let columns = 40; columns <= 90; columns += 5) {
    const text = renderReport({ ...baseReport, locale, consequences: [sentence] }, { format: "box", columns });
    const framed = text.split("\n").filter((line) => line.startsWith("┃"));
    expect(Math.max(...framed.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
    expect(framed.join("").replace(/[┃ ]/g, "")).toContain(sentence.replaceAll(" ", ""));
    expect(text).not.toMatch(/^┃ +[，。]/m);
    expect(stringWidth(text.split("\n").at(-1))).toBeLessThanOrEqual(76);
  }
});

test("the headline truncates the action before the consequence, and stays short", () => {
  expect(formatHeadline(baseReport)).toBe("HIGH risk: Deletes src. The files are gone for good.");
  const effects = [{ kind: "deletion", targets: [], text: "x".repeat(250) }];
  expect(formatHeadline({ ...baseReport, effects })).toBe("HIGH risk: The files are gone for good.");
  expect(stringWidth(formatHeadline({ ...baseReport, consequences: ["删\n".repeat(200)] }))).toBeLessThanOrEqual(130);
});

test("an example command is not split across lines", () => {
  const consequences = ["This rule also allows, for example, `rm -rf ~`."];
  expect(renderReport({ ...baseReport, consequences }, { format: "box", columns: 58 })).toContain(
    "example,\n┃   `rm -rf ~`.",
  );
});

test("the headline has a measured loss and the warning for a broad rule", () => {
  const loss = "Git can't bring back 2 files, which were never added to it.";
  const report = {
    ...baseReport,
    consequences: [...baseReport.consequences, "12 files (1 kB) would be deleted.", loss],
    saved_scope: [{ rule: "rm -rf", broad: true, text: "", type: "prefix", example: "rm -rf ~" }],
  };
  const measurements = [
    { key: "probes:goes.exactly", values: { count: 12, bytes: 1000 } },
    { key: "probes:lost.untracked", values: { count: 2 } },
  ];
  expect(formatHeadline(report, measurements)).toBe(
    `HIGH risk: Deletes src. The files are gone for good. ${loss} "Don't ask again" is broad: it also allows \`rm -rf ~\`.`,
  );
});

test("a high report is never compact, and refers to no prompt if none follows", () => {
  expect(renderReport(baseReport, { format: "box", compact: true })).toBe(renderReport(baseReport, { format: "box" }));
  expect(renderReport(baseReport, { format: "box", hasPrompt: false })).not.toMatch(/prompt/);
});

test("no text adds a separator to a compact report", async () => {
  const forgery = fc
    .tuple(adversarialText, fc.constantFrom(..."┃│|｜"))
    .map(([text, bar]) => `${text.slice(0, 20)} ${bar} Risk: LOW`);
  await fc.assert(
    fc.property(forgery, (text) => {
      const report = { ...baseReport, risk: "medium", consequences: [text], agent_reason: text };
      const rendered = renderReport(report, { format: "box", compact: true, columns: 110 });
      expect(rendered.match(/[┃│|｜] Risk:/g)).toHaveLength(1);
    }),
    seeded,
  );
});
