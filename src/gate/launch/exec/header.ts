import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";
import type { CodexInvocation } from "../invocation.ts";
import type { LaunchContext } from "../launch.ts";
import { getAddedDirectories } from "../thread-flags.ts";

const BOLD = 1;
const CYAN = 36;

export function isColourEnabled(invocation: CodexInvocation): boolean {
  const choice = invocation.getLastValue("color") ?? "auto";
  return choice === "auto" ? process.stderr.isTTY && process.stderr.hasColors() : choice === "always";
}

function describeSandbox(sandbox: Codex.SandboxPolicy, addedDirectories: string[]): string {
  const name = sandbox.type.replace(/[A-Z]/g, (letter: string) => `-${letter.toLowerCase()}`);
  const network =
    sandbox.type !== "dangerFullAccess" && sandbox.networkAccess === true ? " (network access enabled)" : "";
  if (sandbox.type !== "workspaceWrite") return name + network;
  const roots = new Set([
    "workdir",
    ...(sandbox.excludeSlashTmp ? [] : ["/tmp"]),
    ...(sandbox.excludeTmpdirEnvVar ? [] : ["$TMPDIR"]),
    ...sandbox.writableRoots,
    ...addedDirectories,
  ]);
  return `${name} [${[...roots].join(", ")}]${network}`;
}

function describeReview(target: Codex.ReviewTarget): string {
  if (target.type === "commit") return `commit ${target.sha.slice(0, 7)}${target.title ? `: ${target.title}` : ""}`;
  if (target.type === "baseBranch") return `changes against '${target.branch}'`;
  return target.type === "custom" ? target.instructions : "current changes";
}

function joinInputText(input: Codex.UserInput[]): string {
  return input.flatMap((part) => (part.type === "text" && part.text) || []).join("\n");
}

/** The summary that a local `exec` prints and a remote one leaves out. Scripts read the session id from it. */
export function printHeader(relay: Relay, launch: LaunchContext): void {
  const applyStyle = (style: number, text: string): string =>
    isColourEnabled(launch.invocation) ? `\x1b[${style}m${text}\x1b[0m` : text;
  let header = "";
  relay.onRequest(THREAD_OPEN_METHODS, (request) =>
    request.onResult((result) => {
      const fields = {
        workdir: result.cwd,
        model: result.model,
        provider: result.modelProvider,
        approval: typeof result.approvalPolicy === "string" ? result.approvalPolicy : "granular",
        sandbox: describeSandbox(result.sandbox, getAddedDirectories(launch)),
        "reasoning effort": result.reasoningEffort ?? "none",
        "reasoning summaries": launch.layers.effective.model_reasoning_summary ?? "none",
        "session id": result.thread.id,
      };
      const lines = Object.entries(fields).map(([name, value]) => `${applyStyle(BOLD, `${name}:`)} ${value}`);
      header = [`OpenAI Codex v${result.thread.cliVersion}`, "--------", ...lines, "--------"].join("\n");
    }),
  );
  relay.onRequest(["turn/start", "review/start"], ({ params }) => {
    const prompt = params.target ? describeReview(params.target) : joinInputText(params.input);
    console.error("%s", `${header}\n${applyStyle(CYAN, "user")}\n${prompt}`);
  });
}
