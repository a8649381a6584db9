import { test } from "vitest";
import {
  runExec,
  type TestEnvironment,
  type TestEnvironmentOptions,
  withTestEnvironment,
} from "../../harness/index.ts";
import {
  editConfig,
  PATCHED,
  readRecordedTurns,
  readSavedConfig,
  removeSetting,
  runOnBothBuilds,
  simulateNonLinux,
} from "./compare.ts";
import { addImage } from "./exec-cases.ts";
import { quitTui, startConversation } from "./terminal.ts";

interface TuiCase extends TestEnvironmentOptions {
  /** Sessions of one turn each. */
  runs: string[];
  prepare?(environment: TestEnvironment, codex: string): unknown;
}

const READ_ONLY_CONFIG = 'default_permissions = ":read-only"\napproval_policy = "on-request"\nmodel = "other"\n';
const writeProfile = (environment: TestEnvironment) =>
  environment.write(`${environment.codexHome}/work.config.toml`, READ_ONLY_CONFIG);

const ON_EVERY_SYSTEM: Record<string, TuiCase> = {
  "--last in this folder": { runs: ["", "-C src", "resume --last"] },
  flags: {
    runs: ["-i a.png -a never -m other --search -C src --add-dir ../build --no-alt-screen --no-daemon"],
    config: { sandbox_workspace_write: { writable_roots: ["../.aws"] } },
    prepare: addImage,
  },
  "a profile and overrides": {
    runs: ["-p work -c model_reasoning_effort=low --strict-config --disable goals"],
    prepare: writeProfile,
  },
  "resuming full access under a profile": { runs: ["--yolo", "resume --last -p work"], prepare: writeProfile },
  "resuming full access with overrides": {
    runs: ["--yolo", "resume --last -c approval_policy=on-request -c default_permissions=:read-only", "resume --last"],
  },
  "resuming with flags": {
    runs: ["--yolo", "resume --last -s workspace-write -a on-request -m other"],
  },
  "forking full access with overrides": {
    runs: ["--yolo", "fork --last -c approval_policy=on-request -c sandbox_mode=read-only -c model=other"],
  },
};

const ON_LINUX: Record<string, TuiCase> = {
  "automatic review": { runs: ["--approve-for-me --dangerously-bypass-hook-trust --enable memories"] },
  "--worktree": { runs: ["--worktree -s read-only"] },
  "an override that a project contradicts": {
    runs: ["-c model=mine -c approval_policy=never"],
    prepare: (environment) => environment.write(".codex/config.toml", 'model = "theirs"\n'),
  },
  "default features and permissions": {
    runs: ["--no-daemon"],
    prepare(environment) {
      removeSetting(environment, "sandbox_mode", "approval_policy", "check_for_update_on_startup");
      editConfig(environment, (text) => text.replace(/\[features\][^[]*/, ""));
    },
  },
  "a home too long for a socket's path": {
    runs: ["-s read-only"],
    prepare(environment) {
      environment.env.CODEX_HOME = `${environment.home}/${"long".repeat(40)}`;
      environment.write(
        `${environment.env.CODEX_HOME}/config.toml`,
        environment.read(`${environment.codexHome}/config.toml`) ?? "",
      );
    },
  },
  "resume passes over runs of exec": {
    runs: ["resume --last", "resume --last --all --include-non-interactive"],
    async prepare(environment, codex) {
      await quitTui(await startConversation(environment, codex));
      await runExec(environment, codex, ["hi"]);
    },
  },
};

const CASES = [
  ...Object.entries({ ...ON_EVERY_SYSTEM, ...ON_LINUX }).map(([name, testCase]) => ({
    name,
    isLinux: true,
    ...testCase,
  })),
  ...Object.entries(ON_EVERY_SYSTEM).map(([name, testCase]) => ({
    name: `non-Linux: ${name}`,
    isLinux: false,
    ...testCase,
  })),
];

test.concurrent.for(CASES)("$name", async ({ runs, prepare, isLinux, ...options }, { expect }) => {
  const { stock, patched } = await runOnBothBuilds(options, async (environment, codex) => {
    await prepare?.(environment, codex);
    if (!isLinux) simulateNonLinux(environment);
    const exits = [];
    for (const line of runs) exits.push(await quitTui(await startConversation(environment, codex, line)));
    const { body } = environment.model.requests.findLast(({ kind }) => kind === "turn") ?? {};
    const sent = JSON.stringify(body);
    const features = ["input_image", '"external_web_access":true', "create_goal"].filter((marker) =>
      sent.includes(marker),
    );
    const { tui: _, ...config } = readSavedConfig(environment);
    return { exits, turns: readRecordedTurns(environment), features, config };
  });
  expect(patched).toEqual(stock);
  expect(patched.exits.at(-1).code).toBe(0);
});

test.concurrent.for([true, false])("resume honours --add-dir (Linux: %s)", (isLinux, { expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    if (!isLinux) simulateNonLinux(environment);
    for (const line of ["", "resume --last --add-dir ../.ssh"])
      await quitTui(await startConversation(environment, PATCHED, line));
    const canWrite = readRecordedTurns(environment)[0].map(({ access }) =>
      access.includes(`write ${environment.home}/.ssh`),
    );
    expect(canWrite).toEqual([false, true]);
  }),
);

test.concurrent("resume names a project's config that selects the reviewer program", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.write(".codex/config.toml", 'approvals_reviewer = "command"\n');
    await expect(startConversation(environment, PATCHED, "resume --last")).rejects.toThrow(
      "project/.codex/config.toml:1:22: unknown variant `command`",
    );
  }));
