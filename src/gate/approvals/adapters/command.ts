import * as z from "zod/mini";
import type { WithAllKeys } from "../../../codex/engine/methods.ts";
import type * as Codex from "../../../codex/generated/protocol.d.ts";
import { type CommandCall, resolveCommandCall } from "../../../codex/tool-calls/command-call.ts";
import { resolveSandboxLevel } from "../../../codex/tool-calls/sandbox-level.ts";
import { readTranscript } from "../../../codex/transcript.ts";
import { type SavedOption, sandboxOf } from "../../../report/index.ts";
import type { ThreadState, TurnState } from "../../session/threads.ts";
import { type Approval, type ApprovalAdapter, CANCEL_ANSWER, DECISION_ANSWERS } from "../adapter.ts";
import { splitCommand } from "./split-command.ts";

const paramsSchema = z.object({
  kind: z._default(z.enum(["command", "humanCommand", "writeStdin"]), "command"),
  turnId: z.optional(z.string()),
  itemId: z.string(),
  approvalId: z.nullish(z.string()),
  command: z.nullish(z.string()),
  cwd: z.nullish(z.string()),
  reason: z.nullish(z.string()),
  networkApprovalContext: z.nullish(z.object({ host: z.string(), protocol: z.string() })),
  additionalPermissions: z.nullish(z.record(z.string(), z.unknown())),
  availableDecisions: z.nullish(z.array(z.unknown())),
});
type CommandApprovalMethod = "item/commandExecution/requestApproval";
type CommandApprovalParams = z.infer<typeof paramsSchema>;
type ApprovalDetails = Omit<Approval<CommandApprovalMethod>, "savedOptions" | "reasonField">;

/** The engine's `reason` for a retry after a sandbox denial, in releases whose `approvalId` does not mark one. */
const RETRY_REASON = "command failed; retry without sandbox?";
const RETRY_ID_PREFIX = "sandbox-retry:";
/** The engine's wording for a `prompt` rule. */
const RULE_REASON = /^`.*` requires approval(: | by policy$)/s;

/** The transcript is read only for what the engine's events don't have. */
function readTurn(thread: ThreadState, turnId: string | undefined): TurnState {
  const turn = thread.turns.get(turnId ?? "") ?? {};
  if (turnId === undefined || (turn.calls && turn.settings)) return turn;
  const { calls, settings } = readTranscript(thread.transcriptPath, turnId);
  turn.settings ??= settings;
  return { calls: turn.calls ?? calls, settings: turn.settings };
}

/** `reason` is the retry reason, else a rule's, else the justification, which can imitate either of the others. */
function attributeReason(
  reason: string | undefined,
  call: CommandCall,
  isRetry: boolean,
): Pick<Approval, "justification" | "engineReason"> {
  const { justification } = call;
  if (call.isJustificationKnown) return { justification, engineReason: reason === justification ? undefined : reason };
  if (isRetry) return { engineReason: reason };
  return RULE_REASON.test(reason ?? "") ? {} : { justification: reason };
}

function readCommand(params: CommandApprovalParams, thread: ThreadState): ApprovalDetails {
  // The engine's placeholder for an argv that it can't quote, such as one with a NUL byte.
  if (!params.command || params.command.startsWith("<")) throw new Error("The command is missing.");
  const argv = splitCommand(params.command);
  const { calls, settings } = readTurn(thread, params.turnId);
  const call = resolveCommandCall(calls?.listCandidates(params.itemId) ?? [], argv.at(-1) ?? "");
  const reason = params.reason ?? undefined;
  const isRetry = params.approvalId?.startsWith(RETRY_ID_PREFIX) || reason === RETRY_REASON;
  const retryReason = isRetry ? (reason ?? RETRY_REASON) : undefined;
  const { justification, engineReason } = attributeReason(reason, call, isRetry);
  const request = {
    tool: "shell",
    command: argv,
    cwd: params.cwd ?? undefined,
    sandbox_permissions: call.sandboxPermissions,
    additional_permissions: params.additionalPermissions ?? undefined,
    justification,
  } as const;
  const requested = retryReason ? "outside" : sandboxOf(request);
  // Permissions that were granted earlier apply to a call that requests none.
  const level = requested === "inside" && request.additional_permissions ? "extended" : requested;
  return {
    request,
    sandbox: resolveSandboxLevel(level, settings ? [settings] : thread.root.settingsHistory),
    cwd: request.cwd,
    justification,
    engineReason,
    retryReason,
    needsPerson: params.kind === "humanCommand",
    answers: { ...DECISION_ANSWERS, abort: CANCEL_ANSWER },
  };
}

function readStdin(params: CommandApprovalParams, thread: ThreadState): ApprovalDetails {
  const [, , sessionId, chars] = z
    .tuple([z.literal("write_stdin"), z.literal("--session-id"), z.string(), z.string()])
    .parse(splitCommand(params.command ?? ""));
  const originalCommand = thread.items.get(params.itemId)?.command;
  const cwd = params.cwd ?? undefined;
  return {
    request: {
      tool: "write_stdin",
      session_id: Number(sessionId),
      original_command: originalCommand && splitCommand(originalCommand),
      chars,
      cwd,
    },
    sandbox: params.reason?.includes("launched outside the sandbox") ? "outside" : "unknown",
    cwd,
    engineReason: params.reason ?? undefined,
    answers: DECISION_ANSWERS,
  };
}

function readNetwork(
  params: CommandApprovalParams,
  { host, protocol }: { host: string; protocol: string },
): ApprovalDetails {
  // The port appears only in `itemId`.
  const [, namedHost, digits] = /^network#.*#([^#]+)#(\d+)#[^#]+$/.exec(params.itemId) ?? [];
  const port = namedHost === host ? Number(digits) : undefined;
  const target = port === undefined ? undefined : `${protocol}://${host}:${port}`;
  return {
    request: { tool: "network_access", target, host, protocol, port },
    sandbox: "extended",
    engineReason: params.reason ?? undefined,
    answers: { ...DECISION_ANSWERS, abort: CANCEL_ANSWER },
  };
}

function toSavedOptions(
  decision: WithAllKeys<Exclude<Codex.CommandExecutionApprovalDecision, string>> | string,
): SavedOption[] {
  if (typeof decision === "string") return decision === "acceptForSession" ? [{ type: "session" }] : [];
  const tokens = decision.acceptWithExecpolicyAmendment?.execpolicy_amendment;
  const rule = decision.applyNetworkPolicyAmendment?.network_policy_amendment;
  if (tokens) return [{ type: "prefix", tokens }];
  return rule ? [{ type: "network_rule", host: rule.host, action: rule.action }] : [];
}

/** Commands, input to a running process and network access all come as one request of the engine. */
export const parseCommandApproval: ApprovalAdapter<CommandApprovalMethod> = (rawParams, thread) => {
  const params = paramsSchema.parse(rawParams);
  const network = params.networkApprovalContext;
  const readDetails = params.kind === "writeStdin" ? readStdin : readCommand;
  return {
    ...(network ? readNetwork(params, network) : readDetails(params, thread)),
    savedOptions: (rawParams.availableDecisions ?? []).flatMap(toSavedOptions),
    reasonField: "reason",
  };
};
