interface InputItem {
  type?: string;
  role?: string;
  call_id?: string;
  output?: unknown;
  content?: { text?: string; encrypted_content?: string }[];
}

export interface RequestBody {
  input: InputItem[];
  client_metadata?: Record<string, string>;
  [field: string]: unknown;
}

/** What Codex sent to the model. */
export interface ModelRequest {
  /** `review` is Codex's automatic review. `side` is `thread/sample`. `other` is housekeeping, such as a title. */
  kind: "turn" | "side" | "review" | "other";
  threadId: string | undefined;
  turnId: string | undefined;
  /** The text of each user message and of each task from a parent agent, oldest first. */
  prompts: string[];
  /** What each tool call returned, by call id. */
  outputs: Map<string, string>;
  body: RequestBody;
}

function classifyRequest(metadata: Record<string, unknown>): ModelRequest["kind"] {
  if (metadata.thread_source === "thread_sample") return "side";
  if (metadata.subagent_kind === "guardian") return "review";
  const isConversation = [undefined, "user", "subagent"].includes(metadata.thread_source as string | undefined);
  return isConversation && (metadata.request_kind ?? "turn") === "turn" ? "turn" : "other";
}

function formatOutput(output: unknown): string {
  return Array.isArray(output) ? output.map((part) => part.text ?? JSON.stringify(part)).join("\n") : String(output);
}

export function readModelRequest(body: RequestBody): ModelRequest {
  const metadata = JSON.parse(body.client_metadata?.["x-codex-turn-metadata"] ?? "{}");
  const prompts = body.input
    .filter((item) => item.role === "user" || item.content?.some((part) => part.encrypted_content))
    .map((item) => (item.content ?? []).map((part) => part.text ?? part.encrypted_content ?? "").join(""));
  const outputs = body.input
    .filter((item) => item.type === "function_call_output" || item.type === "custom_tool_call_output")
    .map(({ call_id = "", output }) => [call_id, formatOutput(output)] as const);
  return {
    kind: classifyRequest(metadata),
    threadId: metadata.thread_id,
    turnId: metadata.turn_id,
    prompts,
    outputs: new Map(outputs),
    body,
  };
}
