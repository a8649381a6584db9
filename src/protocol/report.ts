import * as z from "zod/mini";
import { RISKS, SANDBOX_LEVELS } from "./levels.ts";

const stringList = z.array(z.string());

export const reportSchema = z.object({
  version: z.literal(1),
  locale: z.string(),
  risk: z.enum(RISKS),
  risk_reasons: stringList,
  tool: z.string(),
  summary: z.string(),
  effects: z.array(z.object({ kind: z.string(), targets: stringList, text: z.string() })),
  scope: z.object({
    known: stringList,
    uncertain: stringList,
    /** What each known name is, where it is not a path. */
    types: z.optional(z.array(z.object({ name: z.string(), type: z.string() }))),
  }),
  consequences: stringList,
  /** What `preflight undo` will restore. Absent if the action loses nothing, or if nothing takes snapshots. */
  recovery: z.optional(z.object({ snapshot: z.boolean(), not_restored: stringList, text: z.string() })),
  /** The directory in which a command starts. */
  cwd: z.optional(z.string()),
  sandbox: z.enum(SANDBOX_LEVELS),
  authorization_reason: z.string(),
  agent_reason: z.nullable(z.string()),
  saved_scope: z.array(
    z.object({
      rule: z.string(),
      broad: z.boolean(),
      text: z.string(),
      /** `prefix`, `network_rule`, `session` or `tool_always`. */
      type: z.optional(z.string()),
      /** Another command that a broad prefix allows. */
      example: z.optional(z.string()),
    }),
  ),
  /** False when no meaningful report could be made; the report then claims nothing. */
  analysed: z.boolean(),
  /** The exact command, or the exact content of any other kind of action. */
  command: z.string(),
});

export type Report = z.infer<typeof reportSchema>;
