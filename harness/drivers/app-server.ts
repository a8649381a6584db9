import type { TestEnvironment } from "../environment/test-environment.ts";
import type { WaitOptions } from "../wait-until.ts";
import { onLines } from "./lines.ts";
import { TestProcess } from "./process.ts";

// biome-ignore lint/suspicious/noExplicitAny: the wire belongs to the build under test, and is checked where it is read.
export type UncheckedJson = any;

export interface ObservedMessage {
  id?: number | string;
  method?: string;
  params?: UncheckedJson;
  result?: UncheckedJson;
  error?: { code: number; message: string };
}

export type PromptDecision = "accept" | "acceptForSession" | "decline" | "cancel";

/** A person's answer, in the shape that this kind of approval request takes. */
function createApprovalResult({ method, params }: ObservedMessage, decision: PromptDecision): object {
  const accepted = decision.startsWith("accept");
  const forSession = decision === "acceptForSession";
  if (method === "mcpServer/elicitation/request") {
    return { action: accepted ? "accept" : decision, content: null, _meta: forSession ? { persist: "session" } : null };
  }
  if (method === "item/permissions/requestApproval") {
    return { permissions: accepted ? params.permissions : {}, scope: forSession ? "session" : "turn" };
  }
  return { decision };
}

/** A client of `codex app-server` on stdio, as an IDE is. */
export class AppServer extends TestProcess {
  /** Everything received, in order. */
  readonly messages: ObservedMessage[] = [];
  /** The requests among them: the native prompts. */
  readonly prompts: ObservedMessage[] = [];
  readonly completedTurns = new Map<string, UncheckedJson>();
  /** Returns a decision, a raw result, or undefined to leave the prompt open for `respond`. */
  onPrompt: (
    prompt: ObservedMessage,
  ) => PromptDecision | object | undefined | Promise<PromptDecision | object | undefined> = () => "decline";

  private readonly responses = new Map<unknown, ObservedMessage>();
  private nextId = 1;
  private readonly environment: TestEnvironment;

  constructor(environment: TestEnvironment, codex: string, args: string[] = []) {
    super(environment, codex, [...args, "app-server"]);
    this.environment = environment;
    onLines(this.child.stdout, (line) => this.receive(line));
  }

  /** Starts Codex and completes the `initialize` handshake. `args` go before the subcommand. */
  static async start(
    environment: TestEnvironment,
    codex: string,
    args: string[] = [],
    experimentalApi = true,
  ): Promise<AppServer> {
    const server = new AppServer(environment, codex, args);
    await server.initialize(experimentalApi);
    return server;
  }

  async initialize(experimentalApi = true): Promise<void> {
    const clientInfo = { name: "preflight_harness", title: null, version: "1" };
    await this.request("initialize", { clientInfo, capabilities: { experimentalApi } });
    this.send({ method: "initialized" });
  }

  send(message: ObservedMessage): void {
    const line = JSON.stringify(message);
    this.environment.trace.add("client > codex", line);
    this.child.stdin.write(`${line}\n`);
  }

  /** Resolves with the result, and rejects on an error response. */
  async request(method: string, params: object = {}): Promise<UncheckedJson> {
    const id = this.nextId++;
    this.send({ id, method, params });
    const { result, error } = await this.waitFor(`the answer to ${method}`, () => this.responses.get(id));
    this.responses.delete(id);
    if (error) throw new Error(`${method} failed: ${error.message}`);
    return result;
  }

  respond(prompt: ObservedMessage, answer: PromptDecision | object): void {
    this.send({ id: prompt.id, result: typeof answer === "string" ? createApprovalResult(prompt, answer) : answer });
  }

  /** Returns the thread's id. */
  async startThread(params: object = {}): Promise<string> {
    return (await this.request("thread/start", { cwd: this.environment.workspace, ...params })).thread.id;
  }

  /** Returns the turn's id. */
  async startTurn(threadId: string, text: string, params: object = {}): Promise<string> {
    const input = [{ type: "text", text, text_elements: [] }];
    return (await this.request("turn/start", { threadId, input, ...params })).turn.id;
  }

  /** Resolves with the turn of `turn/completed`. */
  waitForTurnEnd(turnId: string, options?: WaitOptions): Promise<UncheckedJson> {
    return this.waitFor("the turn to end", () => this.completedTurns.get(turnId), options);
  }

  async runTurn(threadId: string, text: string, params: object = {}): Promise<UncheckedJson> {
    return this.waitForTurnEnd(await this.startTurn(threadId, text, params));
  }

  /** Closes stdin, as a client that quits does, and waits for Codex to end. */
  async stop(): Promise<void> {
    this.child.stdin.end();
    await this.waitFor("Codex to end", () => this.exit);
  }

  private async receive(line: string): Promise<void> {
    this.environment.trace.add("codex > client", line);
    let message: ObservedMessage;
    try {
      message = JSON.parse(line);
    } catch {
      this.stderr += `\nNot JSON on stdout: ${line}`;
      return this.kill();
    }
    this.messages.push(message);
    if (message.method === undefined) this.responses.set(message.id, message);
    else if (message.method === "turn/completed") this.completedTurns.set(message.params.turn.id, message.params.turn);
    else if (message.id !== undefined) {
      this.prompts.push(message);
      const answer = await this.onPrompt(message);
      if (answer) this.respond(message, answer);
    }
  }
}
