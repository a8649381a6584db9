import { expect, test } from "vitest";
import { renderReport } from "../report/index.ts";
import { TestWorkspace } from "./test-workspace.ts";

const FILES = {
  "a.txt": "a",
  "big/b.txt": "b".repeat(2000),
  "app/.env": "A=1",
  "app/node_modules/m.js": "m",
  "node_modules/m.js": "m",
};

test.each([
  "ls",
  "echo a > new.txt",
  "echo a >> a.txt",
  "mv big renamed",
  "cp -r big copy",
  "rm -rf node_modules",
  "rm -f missing.txt",
  "git push",
])("%s loses nothing, and has no Recovery line", async (command) => {
  using workspace = new TestWorkspace(FILES);
  expect((await workspace.assessCommand(command)).report.recovery).toBeUndefined();
});

test.each([
  ["rm a.txt", true, [], "preflight undo can restore a.txt."],
  ["rm -r app", true, ["build"], "A copy of app/.env stays in the snapshot for up to 7 days."],
  ["rm -r a.txt big", true, ["limit"], "It can't restore targets over the size limit."],
  ['rm a.txt "$UNSET"', true, ["unknown"], "not known in advance"],
  ["rm -r big", false, ["limit"], "No snapshot is taken"],
  ["shred -u a.txt", false, ["erased"], "securely erased files"],
  ["ssh host rm -rf /srv/data", false, ["remote"], "changes on other machines"],
  ["docker compose down -v", false, ["other"], "No snapshot is taken, so preflight undo can't restore anything."],
])("%s: snapshot is %s, and the gaps are %j", async (command, snapshot, gaps, text) => {
  using workspace = new TestWorkspace(FILES);
  const { recovery } = (await workspace.assessCommand(command, 1000)).report;
  expect(recovery).toEqual({ snapshot, not_restored: gaps, text: expect.stringContaining(text) });
});

test.each(["box", "markdown"] as const)("the compact %s report has the whole promise", async (format) => {
  using workspace = new TestWorkspace(FILES);
  const { report } = await workspace.assessCommand("sed -i s/1/2/ a.txt; touch $UNSET");
  const text = renderReport(report, { format, compact: true, columns: 1000 });
  expect(text.length).toBeLessThan(renderReport(report, { format, columns: 1000 }).length);
  expect(text.replace(/[\s┃*\\]+/g, " ")).toContain(
    "Recovery: preflight undo can restore a.txt. It can't restore targets that are not known in advance.",
  );
});

test("data is gone for good only without a snapshot, and the risk is the same", async () => {
  using workspace = new TestWorkspace(FILES);
  const { report: kept } = await workspace.assessCommand("rm -r big");
  const { report: lost } = await workspace.assessCommand("rm -r big", 1000);
  expect([kept, lost].map(({ consequences }) => consequences.join().includes("gone for good"))).toEqual([false, true]);
  expect(kept.risk).toBe(lost.risk);
});

test.each([
  ["preflight undo --yes", "high", "overwrite"],
  ["preflight undo --purge -y", "high", "deletion"],
  ["preflight undo --list", "low", "read"],
  ["cat ~/.codex/preflight-snapshots/1/data", "high", "secret"],
])("%s is a %s %s", async (command, risk, kind) => {
  using workspace = new TestWorkspace();
  const { report } = await workspace.assessCommand(command);
  expect([report.risk, report.effects[0].kind]).toEqual([risk, kind]);
});
