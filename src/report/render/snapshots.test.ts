import { describe, expect, test } from "vitest";
import { analyse } from "../../analysis/analyse.ts";
import { createCommandContext } from "../command-context.ts";
import { buildReport, listLocales, renderReport, toPrintableJson } from "../index.ts";

const FILE_EXTENSIONS = { box: "box.txt", plain: "plain.txt", markdown: "md" };

/** Together these cover every field of a report, all four risks and a failed analysis. */
const TEST_CASES = [
  { command: "cat README.md", sandbox: "inside" },
  { command: "npm run build", sandbox: "extended", savedOptions: [{ type: "session" }] },
  {
    command: "rm -rf src",
    sandbox: "outside",
    agentReason: "Remove the old sources.",
    savedOptions: [{ type: "prefix", tokens: ["rm", "-rf"] }],
    measurements: [
      { key: "probes:goes.exactly", values: { count: 12, bytes: 34_500 } },
      { key: "probes:lost.untracked", values: { count: 2 } },
    ],
  },
  { command: "git push --force origin main\necho 'a\u202eb'", sandbox: "outside" },
  { command: "rm 'unterminated", sandbox: "unknown" },
];

function createReport({ command, measurements = [], ...overrides }, locale) {
  const context = {
    ...createCommandContext({ command, cwd: "/home/dev/project", home: "/home/dev", locale }),
    ...overrides,
  };
  return buildReport({ ...analyse(context.action, context.surroundings), measurements }, context);
}

describe.each(listLocales())("%s", (locale) => {
  const reports = TEST_CASES.map((testCase) => createReport(testCase, locale));

  test.each(Object.entries(FILE_EXTENSIONS))("the %s format matches its snapshot", async (format, extension) => {
    const text = reports.map((report) => `${renderReport(report, { format, columns: 80 })}\n`).join("\n");
    await expect(text).toMatchFileSnapshot(`__snapshots__/${locale}.${extension}`);
  });

  test("the compact form matches its snapshot", async () => {
    const routine = {
      command: "git push origin fix 2>&1 | tail -5",
      sandbox: "outside",
      agentReason: "Publish the fix.",
      savedOptions: [{ type: "prefix", tokens: ["git", "push"] }],
    };
    const text = [...reports.slice(0, 2), createReport(routine, locale)]
      .flatMap((report) =>
        ["box", "markdown"].map((format) => `${renderReport(report, { format, compact: true, columns: 76 })}\n`),
      )
      .join("\n");
    await expect(text).toMatchFileSnapshot(`__snapshots__/${locale}.compact.txt`);
  });

  test("the JSON format matches its snapshot", async () => {
    const text = reports.map((report) => `${toPrintableJson(report)}\n`).join("");
    await expect(text).toMatchFileSnapshot(`__snapshots__/${locale}.jsonl`);
  });
});
