import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { getPermissionFlags } from "../flag-overrides.ts";
import type { CodexInvocation } from "../invocation.ts";
import type { LaunchContext } from "../launch.ts";
import { findThread } from "./find-thread.ts";
import { buildReopenParams } from "./reopen.ts";

export const PLANNED_OPTIONS =
  `model sandbox cd add-dir worktree trust ephemeral output-schema thread-source last all search
  cyber-access-program skip-git-repo-check dangerously-bypass-approvals-and-sandbox ask-for-approval ignore-rules
  uncommitted base commit title image no-alt-screen no-daemon`.split(/\s+/);

/** An older `exec` asks for the policy `never`, under which the reviewer program would get nothing. */
const POLICY_FROM_CONFIG = { approvalPolicy: null };

/** The thread that one run of `exec` opens, and the turn or review that it starts. */
export interface ExecPlan {
  mode: "new" | "resume" | "fork";
  /** An id or a name; undefined for the latest thread. */
  threadReference?: string;
  prompt?: string;
  review?: Codex.ReviewTarget;
  outputSchema?: Codex.JsonValue;
}

function parseReviewTarget(invocation: CodexInvocation): Codex.ReviewTarget {
  const [prompt] = invocation.operands;
  const [branch, sha] = [invocation.getLastValue("base"), invocation.getLastValue("commit")];
  if (invocation.hasOption("uncommitted")) return { type: "uncommittedChanges" };
  if (branch) return { type: "baseBranch", branch };
  if (sha) return { type: "commit", sha, title: invocation.getLastValue("title") ?? null };
  if (prompt) return { type: "custom", instructions: (prompt === "-" ? readFileSync(0, "utf8") : prompt).trim() };
  throw new Error("Specify --uncommitted, --base, --commit, or provide custom review instructions");
}

export function createExecPlan(invocation: CodexInvocation, outputSchema: Codex.JsonValue | undefined): ExecPlan {
  const subcommand = invocation.subcommand.at(-1);
  const operands = [...invocation.operands];
  const mode = subcommand === "resume" || subcommand === "fork" ? subcommand : "new";
  const hasThreadReference = mode !== "new" && !(invocation.hasOption("last") && operands.length < 2);
  const threadReference = hasThreadReference ? operands.shift() : undefined;
  if (subcommand === "review") return { mode, prompt: "review", review: parseReviewTarget(invocation) };
  if (mode === "resume" && !threadReference && !invocation.hasOption("last"))
    return { mode: "new", prompt: operands[0], outputSchema };
  return {
    mode,
    threadReference: invocation.hasOption("last") ? undefined : threadReference,
    prompt: operands[0],
    outputSchema,
  };
}

/** Codex has already validated the value. */
function parseCyberAccessProgram(invocation: CodexInvocation): Codex.CyberAccessProgram | undefined {
  const value = invocation.getLastValue("cyber-access-program");
  return value?.replace(/_(.)/, (_, letter: string) => letter.toUpperCase()) as Codex.CyberAccessProgram | undefined;
}

export function applyPlan(relay: Relay, plan: ExecPlan, launch: LaunchContext): void {
  const { invocation } = launch;
  relay.onRequest(["thread/start", "thread/resume"], async (request) => {
    const threadId = plan.mode === "new" ? undefined : await findThread(relay, plan, launch);
    const creationParams = {
      ephemeral: invocation.hasOption("ephemeral"),
      threadSource: invocation.getLastValue("thread-source") ?? "user",
    };
    if (!threadId) {
      const settings = { model: invocation.getLastValue("model"), ...getPermissionFlags(invocation) };
      // `threadId` clears the client's placeholder. `cwd` is left to the engine: naming it would trust the project.
      const params = { ...POLICY_FROM_CONFIG, threadId, ...settings, ...creationParams };
      return request.updateParams(params, "thread/start");
    }
    const isFork = plan.mode === "fork";
    const params = { ...POLICY_FROM_CONFIG, ...(await buildReopenParams(relay, launch, threadId, isFork)) };
    if (isFork) request.updateParams({ ...params, ...creationParams }, "thread/fork");
    else request.updateParams(params, "thread/resume");
  });
  relay.onRequest(["turn/start"], (request) => {
    if (plan.review) return request.updateParams({ target: plan.review }, "review/start");
    request.updateParams({
      ...POLICY_FROM_CONFIG,
      input: [
        ...invocation.images.map((path) => ({
          type: "localImage" as const,
          path: invocation.hasOption("cd") ? resolve(path) : path,
        })),
        ...request.params.input,
      ],
      outputSchema: plan.outputSchema,
      cyberAccessProgram: parseCyberAccessProgram(invocation),
    });
  });
}
