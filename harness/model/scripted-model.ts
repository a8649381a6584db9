import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { getResponse, HttpResponse, http } from "msw";
import { listenOnLoopback } from "../environment/listen.ts";
import type { Trace } from "../environment/trace.ts";
import { createEventStream, createMessage, type ModelItem } from "./items.ts";
import { type ModelRequest, type RequestBody, readModelRequest } from "./request.ts";
import { adaptToOfferedTools } from "./tool-mode.ts";

type ReplyItems = ModelItem | ModelItem[];
/** One reply. Several calls in one reply run in parallel. A function may wait, read earlier outputs, or stream. */
export type ModelReply =
  ReplyItems | ((request: ModelRequest) => ReplyItems | Promise<ReplyItems> | AsyncIterable<ModelItem>);

export interface ModelScript {
  /** Send this as the user's message. It ends in the marker by which the model finds the script. */
  prompt: string;
  /** What the model says once its replies are used up. */
  closing: string;
  /** The requests of the turn so far: one for each reply, and one for the closing message. */
  requests: ModelRequest[];
}

const SCRIPT_MARKER = /\(#(\d+)\)/;

/** A Responses API on loopback. It is also the test environment's proxy, which forwards nothing. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** Each URL or host that something tried to reach through the proxy. */
  readonly proxied: string[] = [];
  /** Answers `thread/sample` and other side questions. */
  onSideQuestion: ModelReply = createMessage("No comment.");
  /** Answers Codex's automatic review. */
  onAutomaticReview: ModelReply = createMessage('{"outcome":"deny"}');
  /** Answers a turn whose prompt names no script. */
  onUnscripted: ModelReply = createMessage("This prompt has no script.");
  /** The number of replies whose connection Codex closed before their end. */
  abortedReplyCount = 0;
  url = "";

  private readonly scripts: (ModelScript & { replies: ModelReply[] })[] = [];
  private readonly server = createServer((request, response) => {
    response.on("close", () => (this.abortedReplyCount += Number(!response.writableEnded)));
    this.serve(request, response).catch((error: Error) => {
      this.trace.add("model failed", error.message);
      response.destroy();
    });
  });
  private readonly handlers = [
    http.post<never, RequestBody>("*/v1/responses", async ({ request }) => {
      const events = Readable.from(createEventStream(this.streamReply(readModelRequest(await request.json()))));
      return new HttpResponse(Readable.toWeb(events), { headers: { "content-type": "text/event-stream" } });
    }),
  ];
  private readonly trace: Trace;

  constructor(trace: Trace) {
    this.trace = trace;
  }

  async start(): Promise<void> {
    this.server.on("connect", (request, socket) => {
      this.recordProxiedRequest(request);
      socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    this.url = `http://127.0.0.1:${await listenOnLoopback(this.server)}`;
  }

  /** Scripts one turn, of any thread. */
  addScript(replies: ModelReply[], message = "Please go on."): ModelScript {
    const number = this.scripts.length + 1;
    const script = { prompt: `${message} (#${number})`, closing: `Finished #${number}.`, requests: [], replies };
    this.scripts.push(script);
    return script;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private recordProxiedRequest({ url = "" }: IncomingMessage): void {
    this.proxied.push(url);
    this.trace.add("proxy", url);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = "" } = request;
    const body = method === "POST" ? await buffer(request) : undefined;
    if (!url.startsWith("/")) {
      this.recordProxiedRequest(request);
      return void response.end("made-up page\n");
    }
    const handlerResponse = await getResponse(this.handlers, new Request(this.url + url, { method, body }));
    response.writeHead(handlerResponse?.status ?? 404, Object.fromEntries(handlerResponse?.headers ?? []));
    for await (const chunk of handlerResponse?.body ?? []) response.write(chunk);
    response.end();
  }

  private async *streamReply(request: ModelRequest): AsyncGenerator<ModelItem> {
    this.requests.push(request);
    this.trace.add("codex > model", `${request.kind} ${JSON.stringify(request.body.input.at(-1))}`);
    const reply = this.selectReply(request);
    const items = typeof reply === "function" ? await reply(request) : reply;
    for await (const item of Symbol.asyncIterator in items ? items : [items].flat()) {
      this.trace.add("model > codex", JSON.stringify(item));
      yield adaptToOfferedTools(item, request);
    }
  }

  private selectReply(request: ModelRequest): ModelReply {
    if (request.kind === "side") return this.onSideQuestion;
    if (request.kind === "review") return this.onAutomaticReview;
    if (request.kind === "other") return createMessage("{}");
    const marker = request.prompts.map((prompt) => SCRIPT_MARKER.exec(prompt)).findLast(Boolean);
    const script = this.scripts[Number(marker?.[1]) - 1];
    if (!script) return this.onUnscripted;
    return script.replies[script.requests.push(request) - 1] ?? createMessage(script.closing);
  }
}
