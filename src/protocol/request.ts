import * as z from "zod/mini";
import { suggestionSchema } from "./predicate.ts";
import { reportSchema } from "./report.ts";

export const DEFAULT_REVIEW_TIMEOUT_MS = 90_000;

const text = z.string();
const optionalText = z.optional(text);
const anyObject = z.record(text, z.unknown());

const shellSchema = z.object({
  tool: z.enum(["shell", "exec_command"]),
  command: z.array(text),
  cwd: optionalText,
  sandbox_permissions: optionalText,
  additional_permissions: z.optional(anyObject),
  justification: optionalText,
});

const writeStdinSchema = z.object({
  tool: z.literal("write_stdin"),
  session_id: z.optional(z.union([z.number(), text])),
  original_command: z.optional(z.union([text, z.array(text)])),
  chars: text,
  cwd: optionalText,
});

const applyPatchSchema = z.object({
  tool: z.literal("apply_patch"),
  cwd: optionalText,
  files: z.array(text),
  patch: text,
});

const networkAccessSchema = z.object({
  tool: z.literal("network_access"),
  target: optionalText,
  host: text,
  protocol: text,
  port: z.optional(z.number()),
});

const mcpToolCallSchema = z.object({
  tool: z.literal("mcp_tool_call"),
  server: text,
  tool_name: text,
  arguments: z.optional(z.unknown()),
  tool_description: optionalText,
  annotations: z.optional(anyObject),
});

const requestPermissionsSchema = z.object({
  tool: z.literal("request_permissions"),
  turn_id: optionalText,
  reason: optionalText,
  permissions: anyObject,
});

/** The action under review. A field that can't be known is left out. */
const actionRequestSchema = z.discriminatedUnion("tool", [
  shellSchema,
  writeStdinSchema,
  applyPatchSchema,
  networkAccessSchema,
  mcpToolCallSchema,
  requestPermissionsSchema,
]);
export type ActionRequest = z.infer<typeof actionRequestSchema>;

/** What a reviewer program reads from stdin. */
export const reviewRequestSchema = z.object({
  version: z.literal(1),
  review_id: text,
  thread_id: optionalText,
  /** Untrusted text: the thread's name, or the start of its first message. */
  thread_title: optionalText,
  /** When the review times out, in ISO 8601. */
  deadline: optionalText,
  /** The directories that the thread's commands can write without approval. */
  writable_roots: z.optional(z.array(text)),
  turn_id: optionalText,
  cwd: optionalText,
  retry_reason: optionalText,
  request: actionRequestSchema,
  report: z.optional(reportSchema),
  suggestions: z.optional(z.array(suggestionSchema)),
});
export type ReviewRequest = z.infer<typeof reviewRequestSchema>;
