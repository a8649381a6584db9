import { randomUUID } from "node:crypto";

/** One thing that the scripted model says or calls. */
export type ModelItem =
  | { type: "say"; deltas: string[] }
  | {
      type: "call";
      id: string;
      name: string;
      namespace?: string;
      arguments: object;
      /** The equivalent call in code mode, where that is another tool. */
      nested?: { tool: string; input: unknown };
    }
  | { type: "code"; id: string; source: string };

/** A message, streamed as one delta for each argument or array element. */
export function createMessage(text: string | string[]): ModelItem {
  return { type: "say", deltas: typeof text === "string" ? [text] : text };
}

function createCallId(): string {
  return `call_${randomUUID().slice(0, 8)}`;
}

/** A code-mode call: JavaScript that the engine evaluates, with its tools on the global `tools`. */
export function createCodeCall(source: string): ModelItem & { id: string } {
  return { type: "code", id: createCallId(), source };
}

/** A tool call. A code-mode model sends it as a script that makes this one call. */
export function createToolCall(name: string, args: object, namespace?: string): ModelItem & { id: string } {
  return { type: "call", id: createCallId(), name, namespace, arguments: args };
}

/** A command that asks to leave the sandbox, which raises an approval. `extra` adds or replaces arguments. */
export function createEscalatedCommand(cmd: string, extra: object = {}): ModelItem & { id: string } {
  return createToolCall("exec_command", { cmd, sandbox_permissions: "require_escalated", ...extra });
}

export function createSandboxedCommand(cmd: string, extra: object = {}): ModelItem & { id: string } {
  return createToolCall("exec_command", { cmd, ...extra });
}

/** A file edit, given as the lines between Begin Patch and End Patch. It asks when aimed outside the workspace. */
export function createPatchCall(body: string): ModelItem & { id: string } {
  const input = `*** Begin Patch\n${body.trimEnd()}\n*** End Patch`;
  const cmd = `apply_patch <<'END_OF_PATCH'\n${input}\nEND_OF_PATCH\n`;
  const nested = { tool: "apply_patch", input };
  return { type: "call", id: createCallId(), name: "exec_command", arguments: { cmd }, nested };
}

/** A call to the test environment's MCP server. */
export function createMcpCall(tool: string, args: object, server = "desk"): ModelItem & { id: string } {
  return createToolCall(tool, args, `mcp__${server}`);
}

function* toEvents(item: ModelItem): Generator<object> {
  if (item.type === "call") {
    const { id, name, namespace } = item;
    const completedItem = {
      type: "function_call",
      call_id: id,
      name,
      namespace,
      arguments: JSON.stringify(item.arguments),
    };
    yield { type: "response.output_item.done", item: completedItem };
    return;
  }
  if (item.type === "code") {
    const completedItem = { type: "custom_tool_call", call_id: item.id, name: "exec", input: item.source };
    yield { type: "response.output_item.done", item: completedItem };
    return;
  }
  const message = { type: "message", role: "assistant", id: `msg_${randomUUID()}` };
  yield { type: "response.output_item.added", item: { ...message, content: [] } };
  for (const delta of item.deltas) yield { type: "response.output_text.delta", delta };
  const content = [{ type: "output_text", text: item.deltas.join("") }];
  yield { type: "response.output_item.done", item: { ...message, content } };
}

function encodeEvents(events: Iterable<object>): Buffer {
  return Buffer.from(Array.from(events, (event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
}

/** One reply of the Responses API, as server-sent events. */
export async function* createEventStream(
  items: Iterable<ModelItem> | AsyncIterable<ModelItem>,
): AsyncGenerator<Buffer> {
  const response = { id: `resp_${randomUUID()}` };
  yield encodeEvents([{ type: "response.created", response }]);
  for await (const item of items) yield encodeEvents(toEvents(item));
  yield encodeEvents([{ type: "response.completed", response }]);
}
