import { execFileSync } from "node:child_process";
import {
  createEscalatedCommand,
  createMessage,
  type ModelItem,
  runExec,
  type TestEnvironment,
  Tui,
  waitUntil,
  withTestEnvironment,
} from "../harness/index.ts";
import { PATCHED, PEER, PREFLIGHT, STOCK, TYPICAL_COMMANDS } from "./executables.ts";
import { type BenchmarkRow, createRatioRow, measureDuration, measureMedians } from "./statistics.ts";

const MAX_OVERHEAD_MS = 100;
/** The first runs that load a chunk also write its code cache. */
const CACHE_WARM_UP_ROUNDS = 32;

export function measureCommandStartUp(rounds: number): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, async (environment) => {
    const { env, workspace: cwd } = environment;
    environment.write(`${environment.outside}/preflight.toml`, "probes = false");
    const createNodeMeasurement =
      (args: string[], createInput: (command: string) => object, home = environment.codexHome) =>
      (round: number) => {
        const text = JSON.stringify(createInput(TYPICAL_COMMANDS[round % TYPICAL_COMMANDS.length] ?? ""));
        return measureDuration(() =>
          execFileSync(process.execPath, args, { cwd, env: { ...env, CODEX_HOME: home }, input: text }),
        );
      };
    const createHookInput = (event: string) => (command: string) => ({
      session_id: "s",
      turn_id: "t",
      cwd,
      hook_event_name: event,
      tool_name: "Bash",
      tool_input: { command },
    });
    const createReviewRequest = (command: string): object => ({
      version: 1,
      review_id: "r",
      cwd,
      request: { tool: "shell", command: ["/bin/bash", "-lc", command], cwd },
    });
    const report = JSON.parse(
      execFileSync(PREFLIGHT, ["explain", "--format=json", "--", "ls"], { cwd, env, encoding: "utf8" }),
    );
    const ourMeasurements = {
      hook: createNodeMeasurement([PREFLIGHT, "hook"], createHookInput("PermissionRequest")),
      hookWithoutProbes: createNodeMeasurement(
        [PREFLIGHT, "hook"],
        createHookInput("PermissionRequest"),
        environment.outside,
      ),
      reviewWithReport: createNodeMeasurement([PREFLIGHT, "review", "--approve-up-to", "low"], (command) => ({
        ...createReviewRequest(command),
        report,
      })),
      review: createNodeMeasurement([PREFLIGHT, "review", "--approve-up-to", "low"], createReviewRequest),
    };
    await measureMedians(CACHE_WARM_UP_ROUNDS, { hook: ourMeasurements.hook, review: ourMeasurements.review });
    const ms = await measureMedians(rounds, {
      bare: createNodeMeasurement(["-e", 'require("node:fs").readFileSync(0)'], createReviewRequest),
      peer: createNodeMeasurement([PEER, "hook", "--codex"], createHookInput("PreToolUse")),
      ...ourMeasurements,
    });
    const baseline: [string, number] = ["cc-safety-net", ms.peer - ms.bare];
    return [
      createRatioRow("`preflight hook`, above bare Node, probes off", ms.hookWithoutProbes - ms.bare, baseline, 0.5),
      createRatioRow("`preflight hook`, above bare Node, probes on", ms.hook - ms.bare, baseline, 0.5),
      createRatioRow(
        "`preflight review`, above bare Node, given a report",
        ms.reviewWithReport - ms.bare,
        baseline,
        0.5,
      ),
      createRatioRow(
        "`preflight review`, above bare Node, analysing and probing by itself",
        ms.review - ms.bare,
        baseline,
        0.5,
      ),
    ];
  });
}

async function timeTui(environment: TestEnvironment, codex: string, end: "request" | "prompt"): Promise<number> {
  const start = performance.now();
  const times = { request: Number.NaN, prompt: Number.NaN };
  const createReply = (): ModelItem => {
    times.request = performance.now() - start;
    return createEscalatedCommand("git status");
  };
  const tui = new Tui(environment, codex, { args: [environment.model.addScript([createReply]).prompt] });
  await tui.waitForDialog();
  times.prompt = performance.now() - start;
  tui.pty.kill("SIGTERM");
  await waitUntil("Codex to end", () => tui.exit);
  return times[end];
}

async function timeExecToFirstRequest(environment: TestEnvironment, codex: string): Promise<number> {
  const start = performance.now();
  let ms = Number.NaN;
  const createReply = (): ModelItem => {
    ms = performance.now() - start;
    return createMessage("Done.");
  };
  await runExec(environment, codex, [environment.model.addScript([createReply]).prompt]);
  return ms;
}

export function measureCodexStartUp(rounds: number): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, async (environment) => {
    const rows: BenchmarkRow[] = [];
    const measurements = {
      "`exec`, to its first model request": timeExecToFirstRequest,
      "the TUI, to its first model request": (environment: TestEnvironment, codex: string) =>
        timeTui(environment, codex, "request"),
      "the TUI, to its first approval prompt": (environment: TestEnvironment, codex: string) =>
        timeTui(environment, codex, "prompt"),
    };
    for (const [name, measure] of Object.entries(measurements)) {
      const { stock, patched } = await measureMedians(rounds, {
        stock: () => measure(environment, STOCK),
        patched: () => measure(environment, PATCHED),
      });
      const isMet = patched - stock <= MAX_OVERHEAD_MS;
      const goal = name.endsWith("prompt") ? { text: `at most ${MAX_OVERHEAD_MS} ms more`, met: isMet } : undefined;
      rows.push({ label: `Start-up of ${name}`, durationMs: patched, baseline: ["stock", stock], goal });
    }
    return rows;
  });
}
