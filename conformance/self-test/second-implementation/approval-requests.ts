// biome-ignore lint/suspicious/noExplicitAny: the engine's messages are read unchecked, and a throw refuses the action.
export type Json = any;

/** What earlier engine messages reported about the item that needs approval. */
export interface ItemContext {
  /** The thread's directory. */
  cwd: string;
  item?: Json;
  /** The arguments of the model's own call. They are unavailable in a resumed thread. */
  call?: Json;
}

/** An approval request, in the reviewer's terms, with the engine's two answers. */
export interface ParsedApproval {
  request: Json;
  retryReason?: string;
  yes: object;
  no: object;
}

const DECISION_RESULTS = { yes: { decision: "accept" }, no: { decision: "decline" } };
const WORD_SEGMENT = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^'" ]+)/gs;
const WORD = new RegExp(`(?:${WORD_SEGMENT.source})+`, "gs");

/** Undoes the engine's quoting of an argv. */
function splitWords(line: string): string[] {
  const unquote = (_: string, single?: string, double?: string, bare = ""): string =>
    single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? bare;
  return (line.match(WORD) ?? []).map((word) => word.replace(WORD_SEGMENT, unquote));
}

const SINGLE_CALL = /^(?:\/\/ @exec: [ -~]*\n)?text\(await tools\.exec_command\((\{.*\})\)\);$/s;

/**
 * The arguments of a code-mode call, if every running script is one call with JSON arguments and just one has
 * `command`.
 */
export function findScriptedCall(sources: string[], command: string | undefined): Json {
  try {
    const calls = sources.map((source) => JSON.parse(SINGLE_CALL.exec(source)?.[1] ?? ""));
    const matches = calls.filter(({ cmd }) => cmd === splitWords(command ?? "").at(-1));
    return matches.length === 1 ? matches[0] : undefined;
  } catch {
    return undefined;
  }
}

function getRetryReason({ reason }: Json): string | undefined {
  return /retry .*(without|outside the) sandbox/i.test(reason ?? "") ? reason : undefined;
}

function toCommandRequest(params: Json, { item, call }: ItemContext): Json {
  const { networkApprovalContext: network, cwd } = params;
  if (network) {
    const port = Number(params.itemId.split("#").at(-2));
    return { tool: "network_access", target: `${network.host}:${port}`, ...network, port };
  }
  const command = splitWords(params.command);
  if (params.kind === "writeStdin") {
    const [session_id, chars] = [Number(command[2]), command[3]];
    return { tool: "write_stdin", session_id, original_command: splitWords(item.command), chars, cwd };
  }
  return {
    tool: "exec_command",
    command,
    cwd,
    sandbox_permissions: call && (call.sandbox_permissions ?? "use_default"),
    additional_permissions: call?.additional_permissions,
    justification: call?.justification,
  };
}

function toPatchRequest({ item, cwd }: ItemContext): Json {
  const sections = item.changes.map(({ path, kind, diff }: Json) => {
    const sign = { add: "+", delete: "-" }[kind.type as string] ?? "";
    return `--- ${path}\n+++ ${kind.move_path ?? path}\n${diff.replace(/^(?=.|\n)/gm, sign)}`;
  });
  const files = item.changes.flatMap(({ path, kind }: Json) => [path, kind.move_path].filter(Boolean));
  return { tool: "apply_patch", cwd, files, patch: sections.join("\n") };
}

function toMcpRequest({ serverName, _meta: meta }: Json): Json {
  return {
    tool: "mcp_tool_call",
    server: serverName,
    tool_name: meta.tool_name,
    arguments: meta.tool_params,
    tool_description: meta.tool_description,
    annotations: meta.tool_annotations,
  };
}

type ApprovalParser = (params: Json, context: ItemContext) => ParsedApproval;

const PARSERS = new Map<string, ApprovalParser>(
  Object.entries<ApprovalParser>({
    "item/commandExecution/requestApproval": (params, context) => ({
      request: toCommandRequest(params, context),
      retryReason: getRetryReason(params),
      ...DECISION_RESULTS,
    }),
    "item/fileChange/requestApproval": (params, context) => ({
      request: toPatchRequest(context),
      retryReason: getRetryReason(params),
      ...DECISION_RESULTS,
    }),
    "item/permissions/requestApproval": ({ turnId, reason, permissions }) => ({
      request: { tool: "request_permissions", turn_id: turnId, reason: reason ?? undefined, permissions },
      yes: { permissions, scope: "turn" },
      no: { permissions: {}, scope: "turn" },
    }),
    "item/tool/requestUserInput": ({ questions: [{ id }] }, { item }) => ({
      request: { tool: "mcp_tool_call", server: item.server, tool_name: item.tool, arguments: item.arguments },
      yes: { answers: { [id]: { answers: ["Allow"] } } },
      no: { answers: { [id]: { answers: ["Cancel"] } } },
    }),
    "mcpServer/elicitation/request": (params) => ({
      request: toMcpRequest(params),
      yes: { action: "accept" },
      no: { action: "decline" },
    }),
  }),
);

/** Undefined for a message that must be forwarded to the client. */
export function findParser({ method, params }: Json): ApprovalParser | undefined {
  const asksUser = method === "mcpServer/elicitation/request" && params._meta?.codex_approval_kind !== "mcp_tool_call";
  const isQuestion = params?.questions && !params.questions[0]?.id.startsWith("mcp_tool_call_approval");
  return asksUser || isQuestion ? undefined : PARSERS.get(method);
}
