import { join } from "node:path";
import { checkCommand } from "cc-safety-net/api";
import { join as commandLine } from "shlex";
import {
  type AppServer,
  createEscalatedCommand,
  createPatchCall,
  type ModelItem,
  TestEnvironment,
  type TestEnvironmentOptions,
} from "../harness/index.ts";
import { ALL_DAYS, readDay } from "./days/day.ts";
import { startDayServer } from "./days/server.ts";
import { PATCHED, PEER, STOCK } from "./executables.ts";
import { type BenchmarkRow, createRatioRow, measureMedians } from "./statistics.ts";

const TURNS_PER_THREAD = 8;

interface BenchmarkTarget {
  environment: TestEnvironment;
  server: AppServer;
  /** From the model's call to the native prompt, which is declined. */
  measureDelay(createItem: (environment: TestEnvironment) => ModelItem, round: number): Promise<number>;
}

async function createBenchmarkTarget(
  codex: string,
  options: TestEnvironmentOptions,
  withPeer = false,
): Promise<BenchmarkTarget> {
  const environment = await TestEnvironment.create(options);
  if (withPeer) {
    const hook = { type: "command", command: commandLine([process.execPath, PEER, "hook", "--codex"]) };
    environment.write(
      join(environment.codexHome, "hooks.json"),
      JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] } }),
    );
  }
  const server = await startDayServer(environment, codex);
  let thread = "";
  async function measureDelay(createItem: (environment: TestEnvironment) => ModelItem, round: number): Promise<number> {
    if (round % TURNS_PER_THREAD === 0 || !thread)
      thread = await server.startThread({ config: { bypass_hook_trust: withPeer } });
    let [calledAt, promptedAt] = [0, Number.NaN];
    server.onPrompt = () => {
      promptedAt = performance.now();
      return "decline";
    };
    const createReply = (): ModelItem => {
      calledAt = performance.now();
      return createItem(environment);
    };
    await server.runTurn(thread, environment.model.addScript([createReply]).prompt);
    if (Number.isNaN(promptedAt)) throw new Error(`No prompt opened:\n${environment.trace}`);
    return promptedAt - calledAt;
  }
  return { environment, server, measureDelay };
}

/** The days' commands, except those that the peer denies: no prompt follows them. */
function listDayCommands(cwd: string): string[] {
  const commands = ALL_DAYS.flatMap(readDay).map(({ command }) => command);
  return commands.filter((command) => checkCommand({ command, cwd }).kind === "allow");
}

function createLongCommandFactory(bytes: number): () => ModelItem {
  return () =>
    createEscalatedCommand(`cat > notes.txt <<'END'\n${"A line of notes, $(kept) as `text`.\n".repeat(bytes / 36)}END`);
}

function createLargePatch(environment: TestEnvironment): ModelItem {
  const formatAddedFile = (_: unknown, index: number): string =>
    `*** Add File: ${environment.outside}/f${index}.txt\n${"+a line\n".repeat(200)}`;
  return createPatchCall(Array.from({ length: 200 }, formatAddedFile).join(""));
}

export async function measurePromptDelay(): Promise<BenchmarkRow[]> {
  const stock = await createBenchmarkTarget(STOCK, {});
  const peer = await createBenchmarkTarget(STOCK, {}, true);
  const minimal = await createBenchmarkTarget(PATCHED, { settings: { probes: false, model_wait_ms: 0 } });
  const defaults = await createBenchmarkTarget(PATCHED, {});
  try {
    const commands = listDayCommands(peer.environment.workspace);
    const createDayMeasurement = (target: BenchmarkTarget) => (round: number) =>
      target.measureDelay(() => createEscalatedCommand(commands[round % commands.length] ?? ""), round);
    const ms = await measureMedians(commands.length, {
      stock: createDayMeasurement(stock),
      peer: createDayMeasurement(peer),
      lean: createDayMeasurement(minimal),
      defaults: createDayMeasurement(defaults),
    });
    if (!peer.server.messages.some(({ params }) => params?.run?.status === "completed"))
      throw new Error("The peer's hook never ran.");
    const baseline: [string, number] = ["cc-safety-net", ms.peer - ms.stock];
    const rows: BenchmarkRow[] = [
      createRatioRow(
        `Delay added before the prompt, default settings, median over ${commands.length} commands of four days`,
        ms.defaults - ms.stock,
        baseline,
        0.1,
      ),
      { label: "The same with probes and the model's suggestions off", durationMs: ms.lean - ms.stock, baseline },
    ];
    const large = {
      "a 100 kB command": createLongCommandFactory(1e5),
      "a 1 MB command": createLongCommandFactory(1e6),
      "a patch of 200 files and 40,000 lines": createLargePatch,
    };
    for (const [name, createItem] of Object.entries(large)) {
      const times = await measureMedians(5, {
        stock: () => stock.measureDelay(createItem, 0),
        patched: () => defaults.measureDelay(createItem, 0),
      });
      rows.push({
        label: `Time to the prompt for ${name}, default settings`,
        durationMs: times.patched,
        baseline: ["stock", times.stock],
      });
    }
    return rows;
  } finally {
    await Promise.all([stock, peer, minimal, defaults].map(({ environment }) => environment.dispose()));
  }
}
