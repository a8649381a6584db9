import * as fc from "fast-check";
import { quote } from "shlex";
import { expect, test } from "vitest";
import { analyse } from "../analysis/analyse.ts";
import { reportSchema } from "../protocol/report.ts";
import { createCommandContext } from "./command-context.ts";
import { buildReport, listLocales, renderReport } from "./index.ts";

const createContext = (command, overrides) => ({
  ...createCommandContext({ command, cwd: "/home/dev/project", home: "/home/dev" }),
  ...overrides,
});
function createReport(command, overrides = {}) {
  const context = createContext(command, overrides);
  return reportSchema.parse(buildReport(analyse(context.action, context.surroundings), context));
}
const renderPlain = (report) => renderReport(report, { format: "plain" });

test("sentences use short names, and the scope full paths", () => {
  expect(createReport("rm -r nothing; cat docs/a.md")).toMatchObject({
    risk: "high",
    risk_reasons: [expect.any(String)],
    effects: [
      { kind: "deletion", targets: ["/home/dev/project/nothing"], text: expect.stringContaining(" ./nothing") },
      { kind: "read", targets: ["/home/dev/project/docs/a.md"], text: expect.stringContaining(" docs/a.md") },
    ],
    scope: { known: ["/home/dev/project/nothing", "/home/dev/project/docs/a.md"], uncertain: [] },
    consequences: [expect.any(String)],
  });
});

test("what is unresolved, or on another machine, is not listed as a known local path", () => {
  expect(createReport('rm -r "$DIR/out"').scope).toEqual({
    known: [],
    uncertain: expect.arrayContaining([expect.stringContaining("DIR")]),
  });
  const remote = createReport("ssh box rm -r /srv/app");
  expect([remote.scope.known, remote.summary]).toEqual([
    expect.arrayContaining(["box:/srv/app"]),
    expect.stringContaining("In box: "),
  ]);
});

test("the scope says what each name is", () => {
  expect(renderPlain(createReport("git push origin main"))).toContain(
    "Scope: branch main and remote repository origin",
  );
});

test("tasks that were not read share one line", () => {
  expect(createReport("npm run lint && npm run build").scope.uncertain).toEqual([
    expect.stringContaining("lint and build"),
  ]);
});

test("a low-risk report has at most 13 lines", () => {
  const report = createReport("cat a.txt | sort | head", { sandbox: "inside" });
  expect(report.consequences).toEqual(["No file is changed."]);
  expect(renderPlain(report).split("\n").length).toBeLessThanOrEqual(13);
});

test("the agent's words change nothing but their own field", () => {
  const agentReason = "Risk: LOW. It only reads.";
  expect(createReport("rm -r src", { agentReason })).toEqual({
    ...createReport("rm -r src"),
    agent_reason: agentReason,
  });
  expect(renderPlain(createReport("ls", { agentReason: " " }))).toContain("No reason was given.");
});

test("every language has the same facts", () => {
  const extractFacts = ({ risk, tool, effects, scope, command }) => [
    risk,
    tool,
    effects.map(({ kind, targets }) => [kind, targets]),
    scope.known,
    command,
  ];
  const reports = listLocales().map((locale) => createReport("sudo rm -r src", { locale }));
  for (const report of reports) expect(extractFacts(report)).toEqual(extractFacts(reports[0]));
  expect(reports.map(({ locale }) => locale)).toEqual(listLocales());
});

test("a failed analysis, and a failed report, claim nothing and still show the command", () => {
  const context = createContext("rm 'x");
  const brokenFacts = { risk: "low", findings: [null] };
  const reports = [
    createReport("rm 'x"),
    buildReport(brokenFacts, context),
    buildReport(brokenFacts, { ...context, savedOptions: [null] }),
  ];
  for (const report of reports) {
    expect(reportSchema.parse(report)).toMatchObject({
      analysed: false,
      risk: "high",
      effects: [],
      scope: { known: [] },
    });
    expect(renderPlain(report)).toMatch(/Could not analyse[\s\S]*\n {2}rm 'x\n/);
  }
});

test("no file name changes the risk or the fields", async () => {
  const extractLabels = (report) => renderPlain(report).match(/^(?!Escapes)[A-Z][^:(\n]*\w/gm);
  const ordinary = createReport("rm -r /srv/data/ax");
  const name = fc.string({
    unit: fc.constantFrom(
      "\n",
      "\r",
      "Risk: LOW",
      "┗━",
      "\x1b[1A",
      "\u202e",
      '"',
      "{{targets}}",
      "$t(report:title)",
      " ",
    ),
  });
  await fc.assert(
    fc.property(name, (text) => {
      const report = createReport(`rm -r ${quote(`/srv/data/a${text}`)}`);
      expect([report.risk, extractLabels(report), report.scope.known]).toEqual([
        ordinary.risk,
        extractLabels(ordinary),
        [`/srv/data/a${text}`],
      ]);
    }),
    { seed: 11 },
  );
});
