import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { KEYS, runProcess, type TestEnvironment, Tui, withTestEnvironment } from "../../harness/index.ts";

const preflight = resolve("dist/preflight.cjs");

function openDemo(environment: TestEnvironment, args) {
  environment.env.PREFLIGHT_WORLDS = environment.outside;
  return new Tui(environment, process.execPath, { args: [preflight, "demo", ...args], columns: 100, rows: 60 });
}

test("with no arguments a report is on screen; approving touches only the demo's environment, which is then removed", () =>
  withTestEnvironment({}, async (environment) => {
    const tui = openDemo(environment, []);
    await tui.waitForDialog();
    expect(tui.getScreen()).toContain("Codex authorization pre-report");
    await tui.answer("y");
    await tui.waitForText("$ touch");
    await tui.answer(KEYS.escape);
    await tui.waitForText("interrupted");
    tui.submit("/quit");
    await tui.waitFor("the demo to end", () => tui.exit);
    expect([tui.exit.code, environment.exists("src/main.js"), readdirSync(environment.outside)]).toEqual([
      0,
      true,
      ["keep.txt"],
    ]);
  }));

test("one's own reviewer decides, named by a relative path", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write("mine.sh", `echo '{"decision": "denied", "rationale": "Not on my watch."}'`);
    const tui = openDemo(environment, ["report/rm-rf/source-folder", "--", "sh", "mine.sh"]);
    await tui.waitForText("That was the last step");
    expect(tui.getScreen()).toContain("Not on my watch.");
  }));

test("--inbox shows several waiting runs in the list", () =>
  withTestEnvironment({}, async (environment) => {
    const tui = openDemo(environment, ["--inbox"]);
    await tui.waitForText("Demo task 2");
    await tui.waitForText("Demo task 1");
    expect(tui.getScreen()).toContain("Codex authorization pre-report");
    tui.press("q");
    await tui.waitFor("the demo to end", () => tui.exit);
    expect([tui.exit.code, readdirSync(environment.outside)]).toEqual([0, ["keep.txt"]]);
  }));

test.each([
  [["../../elsewhere"], "there is no scenario"],
  [[], "needs a terminal"],
])("%j is refused", (args, message) =>
  withTestEnvironment({}, async (environment) => {
    const result = await runProcess(environment, process.execPath, [preflight, "demo", ...args]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }),
);
