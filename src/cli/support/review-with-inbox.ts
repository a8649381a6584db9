import { ConfigLayers } from "../../codex/config/layers.ts";
import { inferWritableRoots } from "../../codex/config/writable-roots.ts";
import type { Report } from "../../protocol/report.ts";
import type { ReviewRequest } from "../../protocol/request.ts";
import type { ReviewResponse } from "../../protocol/response.ts";
import { chooseLocale } from "../../report/text/locale.ts";
import { askInbox } from "../../reviewer/ask-inbox.ts";
import { decide, type Policy } from "../../reviewer/policy.ts";
import { getCodexHome, loadSettings } from "../../settings/settings.ts";

async function buildMissingReport(request: ReviewRequest, codexHome: string): Promise<Report> {
  const { reportOnRequest } = await import("../../reviewer/request-report.ts");
  return reportOnRequest(request, chooseLocale({ setting: loadSettings(codexHome).locale }));
}

/** `preflight review --inbox`: the policy's rules decide first, and `policy.otherwise` only if no person does. */
export async function reviewWithInbox(
  request: ReviewRequest,
  policy: Policy,
  timeoutMs: number,
): Promise<ReviewResponse> {
  const codexHome = getCodexHome();
  const report = request.report ?? (await buildMissingReport(request, codexHome));
  const policyResponse = decide(report, policy);
  if (decide(report, { ...policy, otherwise: "ask" }).decision !== "ask") return policyResponse;
  const listWritableRoots = (): string[] => inferWritableRoots(new ConfigLayers(codexHome), request.cwd);
  return askInbox({ ...request, report }, policyResponse, { codexHome, timeoutMs, listWritableRoots });
}
