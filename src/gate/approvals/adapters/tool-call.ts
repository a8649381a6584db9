import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { SavedOption } from "../../../report/index.ts";
import type { ThreadState } from "../../session/threads.ts";
import type { ApprovalAdapter, ApprovalParams } from "../adapter.ts";

const paramsSchema = z.object({
  serverName: z.string(),
  _meta: z.object({
    tool_name: z.optional(z.string()),
    tool_description: z.optional(z.string()),
    tool_params: z.optional(z.unknown()),
    tool_annotations: z.optional(z.record(z.string(), z.unknown())),
    persist: z.optional(z.union([z.string(), z.array(z.string())])),
    codex_requires_user_input: z.optional(z.boolean()),
  }),
});

const markerSchema = z.object({ codex_approval_kind: z.literal("mcp_tool_call") });

/** Any other elicitation is a server's question to the user, not an approval. */
export function isToolApproval({ _meta }: ApprovalParams): boolean {
  return markerSchema.safeParse(_meta).success;
}

/** The name of the one tool in progress that fits the request. */
function findRunningToolName(thread: ThreadState, server: string, toolArguments: unknown): string | undefined {
  const names = [...thread.items.values()]
    .filter((item) => item.server === server && isDeepStrictEqual(item.arguments ?? {}, toolArguments ?? {}))
    .map((item) => item.tool);
  return new Set(names).size === 1 ? names[0] : undefined;
}

export const parseToolCallApproval: ApprovalAdapter<"mcpServer/elicitation/request"> = (rawParams, thread) => {
  const { serverName: server, _meta: meta } = paramsSchema.parse(rawParams);
  const name = meta.tool_name ?? findRunningToolName(thread, server, meta.tool_params);
  if (name === undefined) throw new Error("The tool's name is missing.");
  const persist = [meta.persist].flat();
  const formSchema = rawParams.requestedSchema as { properties?: object } | null | undefined;
  const savedOptions: SavedOption[] = [];
  if (persist.includes("session")) savedOptions.push({ type: "session" });
  if (persist.includes("always")) savedOptions.push({ type: "tool_always" });
  return {
    request: {
      tool: "mcp_tool_call",
      server,
      tool_name: name,
      arguments: meta.tool_params,
      tool_description: meta.tool_description,
      annotations: meta.tool_annotations,
    },
    sandbox: "outside",
    savedOptions,
    needsPerson: meta.codex_requires_user_input || Object.keys(formSchema?.properties ?? {}).length > 0,
    reasonField: "message",
    answers: {
      approve: { action: "accept", content: {}, _meta: null },
      deny: { action: "decline", content: null, _meta: null },
    },
  };
};
