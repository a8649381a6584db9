import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Report } from "../protocol/report.ts";
import type { ReviewRequest } from "../protocol/request.ts";
import { assessAction } from "../report/assess.ts";
import { actionOf, sandboxOf } from "../report/index.ts";

/** Placeholder for a `cwd` that the request omits. The reviewer's own `cwd` may be unrelated. */
const UNKNOWN_DIRECTORY = "/unknown-folder";

/** Builds the report for a review request that includes none. */
export async function reportOnRequest({ cwd: workspace, request }: ReviewRequest, locale = "en"): Promise<Report> {
  const directory = ("cwd" in request ? request.cwd : undefined) ?? workspace;
  const cwd = resolve(workspace ?? UNKNOWN_DIRECTORY, directory ?? ".");
  const surroundings = {
    cwd,
    // Without the thread's directory, nothing counts as inside the workspace.
    workspace: workspace ?? `${UNKNOWN_DIRECTORY}/workspace`,
    home: homedir(),
    addedPermissions: "additional_permissions" in request ? request.additional_permissions : undefined,
  };
  const action = actionOf(request.tool === "apply_patch" ? { ...request, cwd } : request);
  const report = await assessAction({ action, surroundings, locale, sandbox: sandboxOf(request) }, true);
  if (directory === undefined && action.type === "command") report.scope.uncertain.push("The request names no folder.");
  return report;
}
