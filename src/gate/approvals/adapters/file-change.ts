import * as z from "zod/mini";
import { type ApprovalAdapter, CANCEL_ANSWER, DECISION_ANSWERS } from "../adapter.ts";

const paramsSchema = z.object({
  itemId: z.string(),
  reason: z.nullish(z.string()),
  // `grantRoot` grants a whole directory, which the patch doesn't describe.
  grantRoot: z.optional(z.null()),
});

const changeSchema = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(["add", "delete", "update"]), move_path: z.nullish(z.string()) }),
  diff: z.string(),
});
const changesSchema = z.array(changeSchema).check(z.minLength(1));

function ensureTrailingNewline(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** The engine gives the change that it has checked and would apply, not the model's text. */
function formatPatchSection({ path, kind, diff }: z.infer<typeof changeSchema>): string {
  if (kind.type === "delete") return `*** Delete File: ${path}\n`;
  if (kind.type === "add") return `*** Add File: ${path}\n${ensureTrailingNewline(diff).replace(/[^\n]*\n/g, "+$&")}`;
  if (!kind.move_path) return `*** Update File: ${path}\n${ensureTrailingNewline(diff)}`;
  const moveSuffix = `\n\nMoved to: ${kind.move_path}`;
  const hunks = diff.endsWith(moveSuffix) ? diff.slice(0, -moveSuffix.length) : diff;
  return `*** Update File: ${path}\n*** Move to: ${kind.move_path}\n${ensureTrailingNewline(hunks)}`;
}

export const parseFileChangeApproval: ApprovalAdapter<"item/fileChange/requestApproval"> = (rawParams, thread) => {
  const params = paramsSchema.parse(rawParams);
  const changes = changesSchema.parse(thread.items.get(params.itemId)?.changes);
  const reason = params.reason ?? undefined;
  return {
    request: {
      tool: "apply_patch",
      cwd: thread.cwd,
      files: changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : [path])),
      patch: `*** Begin Patch\n${changes.map(formatPatchSection).join("")}*** End Patch`,
    },
    sandbox: "outside",
    engineReason: reason,
    retryReason: reason,
    savedOptions: [{ type: "session" }],
    reasonField: "reason",
    answers: { ...DECISION_ANSWERS, abort: CANCEL_ANSWER },
  };
};
