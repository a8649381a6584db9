import * as z from "zod/mini";
import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { SavedOption } from "../../../report/index.ts";
import type { ApprovalAdapter, ApprovalParams } from "../adapter.ts";

const QUESTION_ID_PREFIX = "mcp_tool_call_approval";

const paramsSchema = z.object({
  itemId: z.string(),
  questions: z.tuple([z.object({ id: z.string(), options: z.array(z.object({ label: z.string() })) })]),
});

/** The model can ask a question with any id, but only the engine asks under the id of an MCP call in progress. */
const itemSchema = z.object({
  type: z.literal("mcpToolCall"),
  server: z.string(),
  tool: z.string(),
  arguments: z.optional(z.unknown()),
  readOnlyHint: z.nullish(z.boolean()),
});

/** With the feature `tool_call_mcp_elicitation` off, an MCP approval arrives as a question for the user. */
export function isToolQuestion({ questions }: ApprovalParams): boolean {
  return Array.isArray(questions) && questions.some((question) => String(question?.id).startsWith(QUESTION_ID_PREFIX));
}

export const parseToolQuestionApproval: ApprovalAdapter<"item/tool/requestUserInput"> = (rawParams, thread) => {
  const { itemId, questions } = paramsSchema.parse(rawParams);
  const [{ id, options }] = questions;
  const { server, tool, arguments: toolArguments, readOnlyHint } = itemSchema.parse(thread.items.get(itemId));
  const labels = options.map(({ label }) => label);
  if (!labels.includes("Allow") || !labels.includes("Cancel")) throw new Error(`Unknown options: ${labels.join(", ")}`);
  const savedOptions = labels
    .filter((label) => label.startsWith("Allow "))
    .map((label): SavedOption => ({ type: label === "Allow for this session" ? "session" : "tool_always" }));
  const createAnswer = (label: string): Codex.ToolRequestUserInputResponse => ({
    answers: { [id]: { answers: [label] } },
  });
  return {
    request: {
      tool: "mcp_tool_call",
      server,
      tool_name: tool,
      arguments: toolArguments ?? undefined,
      annotations: typeof readOnlyHint === "boolean" ? { readOnlyHint } : undefined,
    },
    sandbox: "outside",
    savedOptions,
    reasonField: "question",
    answers: { approve: createAnswer("Allow"), deny: createAnswer("Cancel") },
  };
};
