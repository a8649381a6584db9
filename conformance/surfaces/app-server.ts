import { isDeepStrictEqual } from "node:util";
import { AppServer, type ObservedMessage, type UncheckedJson } from "../../harness/index.ts";
import type { ScenarioSetup } from "../scenario/schema.ts";
import type { TestContext } from "../scenario/test-case.ts";
import { type Destination, findOptionIndex, type NativePrompt, type SurfaceDriver } from "./surface.ts";

/** The text of a notification, on any channel that a client shows. */
function getShownText({ method, params }: ObservedMessage): string[] {
  if (method === "warning" || method === "guardianWarning") return [params.message];
  if (method === "configWarning") return [params.summary, params.details ?? ""];
  if (method === "error") return [params.error.message];
  if (method === "hook/completed") return params.run.entries.map((entry: UncheckedJson) => entry.text);
  if (method !== "item/completed") return [];
  const { item } = params;
  if (item.type === "userMessage") return item.content.map((part: UncheckedJson) => part.text ?? "");
  return item.type === "agentMessage" ? [item.text] : [];
}

export function formatTranscript(messages: ObservedMessage[]): string {
  return messages.flatMap(getShownText).join("\n");
}

function getRule(decision: UncheckedJson): string[] | undefined {
  return decision.acceptWithExecpolicyAmendment?.execpolicy_amendment;
}

function toNativePrompt(server: AppServer, request: ObservedMessage): NativePrompt {
  const { reason, message, availableDecisions, proposedExecpolicyAmendment: nativeRule } = request.params;
  const predicates = (availableDecisions ?? []).filter(
    (decision: UncheckedJson) => getRule(decision) && !isDeepStrictEqual(getRule(decision), nativeRule),
  );
  const predicateOptions = predicates.map((decision: UncheckedJson) => getRule(decision)?.join(" "));
  return {
    text: reason ?? message ?? "",
    requestText: JSON.stringify(request.params),
    predicateOptions,
    transcript: formatTranscript(server.messages.slice(0, server.messages.indexOf(request))),
    async answer(choice) {
      if (typeof choice === "object") {
        server.respond(request, { decision: predicates[findOptionIndex(predicateOptions, choice.pick)] });
      } else if (choice === "remember") {
        server.respond(request, { decision: { acceptWithExecpolicyAmendment: { execpolicy_amendment: nativeRule } } });
      } else server.respond(request, choice);
    },
  };
}

export class AppServerSurface implements SurfaceDriver {
  private server: AppServer | undefined;
  private threadId = "";
  private turnId = "";
  private takenPromptCount = 0;
  private readonly testContext: TestContext;
  private readonly setup: ScenarioSetup;

  constructor(testContext: TestContext, setup: ScenarioSetup) {
    this.testContext = testContext;
    this.setup = setup;
  }

  async send(message: string, { mode, threadId, client }: Destination): Promise<void> {
    const server = this.server ?? (await this.start());
    if (mode === "thread") this.threadId = await server.startThread(client);
    else if (mode !== "same")
      this.threadId = (await server.request(`thread/${mode}`, { threadId, ...client })).thread.id;
    this.turnId = await server.startTurn(this.threadId, message);
  }

  wasAborted(): boolean {
    return this.isIdle();
  }

  isIdle(): boolean {
    return this.server?.completedTurns.has(this.turnId) ?? true;
  }

  getTranscript(): string {
    return formatTranscript(this.server?.messages ?? []);
  }

  takeNextPrompt(): NativePrompt | undefined {
    const request = this.server?.prompts[this.takenPromptCount];
    if (!this.server || !request) return undefined;
    this.takenPromptCount++;
    return toNativePrompt(this.server, request);
  }

  async interrupt(): Promise<void> {
    await this.request("turn/interrupt", { turnId: this.turnId });
  }

  async request(method: string, params: object): Promise<unknown> {
    return this.server?.request(method, { threadId: this.threadId, ...params });
  }

  getExit(): ReturnType<SurfaceDriver["getExit"]> {
    return this.server?.exit && { ...this.server.exit, output: this.server.stderr };
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  private async start(): Promise<AppServer> {
    const { environment, target, server: running } = this.testContext;
    const isFresh = !running || running.exit !== undefined;
    const server = isFresh ? new AppServer(environment, target.codex, this.setup.args) : running;
    this.server = this.testContext.server = server;
    server.messages.length = server.prompts.length = 0;
    server.onPrompt = () => undefined;
    if (isFresh) await server.initialize();
    return server;
  }
}
