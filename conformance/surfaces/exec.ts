import { onLines } from "../../harness/drivers/lines.ts";
import { kill, TestProcess, waitUntil } from "../../harness/index.ts";
import type { ScenarioSetup } from "../scenario/schema.ts";
import type { TestContext } from "../scenario/test-case.ts";
import type { Destination, SurfaceDriver } from "./surface.ts";

function parseEventText(line: string): string {
  try {
    const { type, item, message } = JSON.parse(line);
    return type === "item.completed" ? (item.text ?? item.message ?? JSON.stringify(item)) : (message ?? line);
  } catch {
    return `Not JSON on stdout: ${line}`;
  }
}

/** Each turn is one run of `codex exec`. */
export class ExecSurface implements SurfaceDriver {
  private process: TestProcess | undefined;
  private events: string[] = [];
  private readonly testContext: TestContext;
  private readonly setup: ScenarioSetup;

  constructor(testContext: TestContext, setup: ScenarioSetup) {
    this.testContext = testContext;
    this.setup = setup;
  }

  async send(message: string, { mode, threadId = "" }: Destination): Promise<void> {
    const { environment, target } = this.testContext;
    const thread = mode === "thread" ? [] : [mode === "fork" ? "fork" : "resume", threadId];
    this.process = new TestProcess(environment, target.codex, ["exec", ...(this.setup.args ?? []), ...thread, message]);
    this.process.child.stdin.end();
    this.events = [];
    onLines(this.process.child.stdout, (line) => {
      environment.trace.add("stdout", line);
      this.events.push(parseEventText(line));
    });
  }

  wasAborted(): boolean {
    return this.isIdle();
  }

  isIdle(): boolean {
    return this.process?.exit !== undefined;
  }

  /** A program that reads `--json` sees stdout alone. Without it, stdout only repeats the last message. */
  getTranscript(): string {
    return this.setup.args?.includes("--json") ? this.events.join("\n") : (this.process?.stderr ?? "");
  }

  takeNextPrompt(): undefined {
    return undefined;
  }

  async interrupt(): Promise<void> {
    // Ctrl-C goes to the whole foreground process group.
    if (this.process?.child.pid) kill(-this.process.child.pid, "SIGINT");
  }

  getExit(): ReturnType<SurfaceDriver["getExit"]> {
    return this.process?.exit && { ...this.process.exit, output: this.process.stderr };
  }

  async stop(): Promise<void> {
    await waitUntil("codex exec to end", () => !this.process || this.process.exit);
  }
}
