import { globSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "vitest";
import {
  kill,
  listProcesses,
  runProcess,
  type TestEnvironment,
  type Tui,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { PATCHED, readRecordedTurns, readSavedConfig } from "./compare.ts";
import { quitTui, runTurn, startConversation } from "./terminal.ts";

const OLD_HISTORY = Array.from(
  { length: 1000 },
  (_, index) => `{"session_id":"00000000-0000-4000-8000-000000000000","ts":1,"text":"old ${index}"}\n`,
).join("");

function findMirrors(environment: TestEnvironment): string[] {
  const files = globSync("{tmp,.preflight}/*/app-server-control", { cwd: environment.codexHome });
  return files.map((file) => realpathSync(dirname(join(environment.codexHome, file))));
}

const removeDirectory = (path: string) => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

/** Each acts while the TUI is open, and returns how many lines it adds to the history. */
const DISRUPTIONS: Record<string, (environment: TestEnvironment) => Promise<number> | number> = {
  "tmp is deleted"(environment) {
    removeDirectory(`${environment.codexHome}/tmp`);
    return 0;
  },
  "the mirror and its lock are deleted"(environment) {
    for (const mirror of findMirrors(environment)) removeDirectory(dirname(mirror));
    return 0;
  },
  "the TUI writes a history and a config where the mirror was"(environment) {
    const [mirror] = findMirrors(environment);
    removeDirectory(mirror);
    environment.write(`${mirror}/history.jsonl`, '{"text":"unlinked"}\n');
    environment.write(`${mirror}/config.toml`, "[tui]\nanimations = false\n");
    return 1;
  },
  async "a process starts in another PID namespace"(environment) {
    const [mirror] = findMirrors(environment);
    const namespace = ["--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc"];
    const { code, stderr } = await runProcess(environment, "bwrap", [...namespace, PATCHED, "exec", "hi"]);
    if (code !== 0 || !environment.exists(`${mirror}/app-server-control`))
      throw new Error(`The mirror is gone. ${stderr}`);
    return 0;
  },
};

test.concurrent.for(Object.entries(DISRUPTIONS))("nothing is lost when %s", ([, disrupt], { expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const readHistory = () => environment.read(`${environment.codexHome}/history.jsonl`) ?? "";
    environment.write(`${environment.codexHome}/history.jsonl`, OLD_HISTORY);
    const { tui: _, ...config } = readSavedConfig(environment);
    const tui = await startConversation(environment, PATCHED);
    const lineCount = readHistory().split("\n").length + (await disrupt(environment));
    await runTurn(environment, tui);
    expect(await quitTui(tui)).toMatchObject({ code: 0 });
    expect(readHistory().split("\n").length).toBe(lineCount + 1);
    expect(readHistory().startsWith(OLD_HISTORY)).toBe(true);
    expect(readSavedConfig(environment)).toMatchObject(config);
    expect(readdirSync(`${environment.codexHome}/.preflight`)).toEqual([]);
  }),
);

test.concurrent("the next run recovers the new files of a killed session", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    await startConversation(environment, PATCHED);
    environment.write(`${findMirrors(environment)[0]}/themes/mine.tmTheme`, "mine");
    await waitUntil("every process to end", () => {
      const pids = listProcesses(environment.root);
      for (const pid of pids) kill(pid);
      return pids.length === 0;
    });
    await runProcess(environment, PATCHED, ["exec", "hi"]);
    expect(environment.read(`${environment.codexHome}/themes/mine.tmTheme`)).toBe("mine");
    expect(findMirrors(environment)).toEqual([]);
  }));

async function runPwd(tui: Tui): Promise<void> {
  tui.submit("/pwd");
  await tui.waitForText("Current working directory");
}

test.concurrent("two sessions that create the same files keep both versions", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const [first, second] = [
      await startConversation(environment, PATCHED),
      await startConversation(environment, PATCHED),
    ];
    for (const [index, mirror] of findMirrors(environment).entries())
      environment.write(`${mirror}/notes.txt`, `version ${index}`);
    await runPwd(first);
    second.submit("/stop");
    await second.waitForText("Stopping all background terminals");
    await quitTui(first);
    await quitTui(second);
    const versions = globSync(`${environment.codexHome}/notes.txt*`).map((file) => readFileSync(file, "utf8"));
    expect(versions.sort()).toEqual(["version 0", "version 1"]);
    expect(JSON.parse(environment.read(`${environment.codexHome}/slash_command_usage.json`) ?? "").sort()).toEqual([
      "pwd",
      "stop",
    ]);
  }));

function lengthenHome(environment: TestEnvironment, byteCount: number): void {
  const home = `${environment.root}/h`.padEnd(byteCount, "h");
  renameSync(environment.codexHome, home);
  environment.env.CODEX_HOME = home;
}

test.concurrent.for([45, 46, 240])("/cd works with a CODEX_HOME of %i bytes", (byteCount, { expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    lengthenHome(environment, byteCount);
    const tui = await startConversation(environment, PATCHED);
    tui.submit("/cd src");
    await tui.waitForText("project/src");
    await runTurn(environment, tui);
    await quitTui(tui);
    expect(readRecordedTurns(environment).flat().at(-1).cwd).toBe(`${environment.workspace}/src`);
    expect(tui.getText()).not.toContain("UTF-8");
    expect(readdirSync(`${environment.env.CODEX_HOME}/.preflight`)).toEqual([]);
  }),
);

test.concurrent("the mirror of a long CODEX_HOME is never in a directory that the sandbox can write", ({ expect }) =>
  withTestEnvironment(
    { reviewer: true, config: { sandbox_workspace_write: { writable_roots: ["/var/tmp"] } } },
    async (environment) => {
      lengthenHome(environment, 100);
      const tui = await startConversation(environment, PATCHED);
      const entries = readdirSync(`${environment.env.CODEX_HOME}/.preflight`, { withFileTypes: true });
      expect(entries.filter((entry) => entry.isSymbolicLink())).toEqual([]);
      await quitTui(tui);
      expect(tui.getText()).not.toContain("UTF-8");
    },
  ));
