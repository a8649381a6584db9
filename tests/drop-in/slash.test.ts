import { test } from "vitest";
import { KEYS, type TestEnvironment, type Tui, waitUntil, withTestEnvironment } from "../../harness/index.ts";
import { PATCHED, readRecordedTurns, readSavedConfig, runOnBothBuilds, simulateNonLinux } from "./compare.ts";
import { SLASH_VIEWS } from "./slash-commands.ts";
import { pressUntil, quitTui, returnToComposer, runTurn, startConversation } from "./terminal.ts";

async function openView(tui: Tui, command: string, text: string | RegExp): Promise<void> {
  tui.submit(command);
  await tui.waitForText(text);
}

/** Opens a menu, picks an entry, and waits for the menu to close. */
async function selectMenuEntry(tui: Tui, command: string, menu: string, keys: string): Promise<void> {
  await openView(tui, command, menu);
  await pressUntil(tui, keys, `${menu} to close`, () => !tui.isDrawing() && !tui.getScreen().includes(menu));
}

test.concurrent.for(SLASH_VIEWS)("views, group %#", async (views, { expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const tui = await startConversation(environment, codex);
    for (const [command, text] of Object.entries(views)) {
      await returnToComposer(tui);
      await openView(tui, command, text);
    }
    return readSavedConfig(environment);
  });
  expect(patched).toEqual(stock);
});

const WORKFLOWS: Record<string, { args?: string; run(tui: Tui, environment: TestEnvironment): Promise<unknown> }> = {
  "/cd and /worktree": {
    async run(tui, environment) {
      await openView(tui, "/cd src", "project/src");
      await runTurn(environment, tui);
      await selectMenuEntry(tui, "/worktree", "Continue current conversation", "1");
      await tui.waitForText(/worktrees\/\w{4}\//);
      await runTurn(environment, tui);
    },
  },
  "/model and /theme are saved, and /new uses the model": {
    async run(tui, environment) {
      await openView(tui, "/model", "Select Model and Effort");
      const { model } = readSavedConfig(environment);
      tui.press(KEYS.down);
      await pressUntil(tui, KEYS.enter, "the model to be saved", () => readSavedConfig(environment).model !== model);
      await openView(tui, "/theme", "Select Syntax Theme");
      await pressUntil(tui, KEYS.enter, "the theme to be saved", () => readSavedConfig(environment).tui.theme);
      await startNewConversation(tui, "/new");
      await runTurn(environment, tui);
    },
  },
  "/model is saved to the profile, and /clear uses it": {
    args: "-p work",
    async run(tui, environment) {
      await openView(tui, "/model", "Select Model and Effort");
      await pressUntil(
        tui,
        KEYS.enter,
        "the model to be saved",
        () => readSavedConfig(environment, PROFILE).model !== "other",
      );
      await startNewConversation(tui, "/clear");
      await runTurn(environment, tui);
    },
  },
  "/fork, /compact and /init": {
    async run(tui, environment) {
      await selectMenuEntry(tui, "/fork", "Use current Git worktree", "1");
      await tui.waitForText("Fork created");
      await openView(tui, "/compact", /Context compacted.*\s+Worked for/);
      environment.model.onUnscripted = [];
      tui.submit("/init");
      await tui.waitFor("the request", () =>
        environment.model.requests.some(({ prompts }) => prompts.at(-1)?.includes("Generate a file")),
      );
    },
  },
  "/experimental is saved, and /exit ends": {
    async run(tui, environment) {
      const before = JSON.stringify(readSavedConfig(environment).features);
      await openView(tui, "/experimental", /\[ \]/);
      tui.press(" ");
      await tui.waitForText("[x]");
      await pressUntil(
        tui,
        KEYS.enter,
        "the feature",
        () => JSON.stringify(readSavedConfig(environment).features) !== before,
      );
      await returnToComposer(tui);
      tui.submit("/exit");
      await waitUntil("the end", () => tui.exit);
    },
  },
  "/permissions, to automatic review and back": {
    async run(tui, environment) {
      await selectMenuEntry(tui, "/permissions", "Update Model Permissions", "2");
      await runTurn(environment, tui);
      await selectMenuEntry(tui, "/permissions", "Update Model Permissions", "1");
      await runTurn(environment, tui);
    },
  },
  "/persistent": {
    async run(tui, environment) {
      await openView(tui, "/persistent", "persistent for this session only");
      await runTurn(environment, tui);
    },
  },
  "/logout": {
    async run(tui) {
      tui.submit("/logout");
      await waitUntil("the end", () => tui.exit);
    },
  },
  "/cd under a wide profile": {
    args: "-p wide",
    async run(tui, environment) {
      environment.write("src/.codex/config.toml", 'default_permissions = ":read-only"\n');
      environment.write("build/.codex/config.toml", 'sandbox_mode = "workspace-write"\n');
      for (const directory of ["src", "build"]) {
        await openView(
          tui,
          `/cd ${environment.workspace}/${directory}`,
          new RegExp(`default · \\S*project/${directory}`),
        );
        await runTurn(environment, tui);
      }
    },
  },
  "/resume under overrides": {
    args: "-c approval_policy=on-request -c default_permissions=:read-only -c model=other",
    async run(tui, environment) {
      await openView(tui, `/resume ${environment.model.requests[0]?.threadId}`, "Finished #1");
      await runTurn(environment, tui);
    },
  },
};

const PROFILE = "work.config.toml";

async function startNewConversation(tui: Tui, command: string): Promise<void> {
  await returnToComposer(tui);
  if (command === "/new") await selectMenuEntry(tui, command, "Use current Git worktree", "1");
  else tui.submit(command);
  await tui.waitFor("a new conversation", () => !tui.getScreen().includes("Finished #"));
}

test.concurrent.for(Object.entries(WORKFLOWS))("%s", async ([name, { args, run }], { expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    environment.write(`${environment.codexHome}/${PROFILE}`, '# Mine\nmodel = "other"\n');
    environment.write(`${environment.codexHome}/wide.config.toml`, 'sandbox_mode = "danger-full-access"\n');
    if (name.startsWith("/resume")) await quitTui(await startConversation(environment, codex, "--yolo"));
    const tui = await startConversation(environment, codex, args);
    await run(tui, environment);
    await quitTui(tui);
    if (codex === PATCHED)
      expect(environment.read(`${environment.codexHome}/config.toml`)).toContain('reviewer = "command"');
    return {
      turns: readRecordedTurns(environment),
      config: readSavedConfig(environment),
      profile: readSavedConfig(environment, PROFILE),
    };
  });
  expect(patched).toEqual(stock);
});

test.concurrent("/daemon and /rc can't start a server outside the gate", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const tui = await startConversation(environment, PATCHED);
    await openView(tui, "/daemon", "Restart background server (disabled)");
    await returnToComposer(tui);
    await openView(tui, "/rc", "could not verify that it manages");
  }));

test.concurrent("on other systems /cd and /worktree are refused", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    simulateNonLinux(environment);
    const tui = await startConversation(environment, PATCHED);
    await openView(tui, "/cd src", "Changing directories is not supported");
    await openView(tui, "/worktree", "Unrecognized command '/worktree'");
  }));
