import * as z from "zod/mini";
import type { ApprovalAdapter } from "../adapter.ts";

const paramsSchema = z.object({
  turnId: z.string(),
  cwd: z.nullish(z.string()),
  reason: z.nullish(z.string()),
  permissions: z.record(z.string(), z.unknown()),
});

export const parsePermissionsApproval: ApprovalAdapter<"item/permissions/requestApproval"> = (rawParams) => {
  const params = paramsSchema.parse(rawParams);
  const reason = params.reason ?? undefined;
  const permissions = Object.fromEntries(Object.entries(params.permissions).filter(([, value]) => value !== null));
  return {
    request: { tool: "request_permissions", turn_id: params.turnId, reason, permissions },
    sandbox: "extended",
    cwd: params.cwd ?? undefined,
    justification: reason,
    savedOptions: [{ type: "session" }],
    reasonField: "reason",
    answers: { approve: { permissions, scope: "turn" }, deny: { permissions: {}, scope: "turn" } },
  };
};
