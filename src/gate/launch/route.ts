import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findProjectConfigDirectories, readProjectConfigs } from "../../codex/config/project.ts";
import type { Surface } from "../session/display.ts";
import { getPermissionFlags } from "./flag-overrides.ts";
import { type CodexInvocation, UsageError } from "./invocation.ts";
import type { LaunchContext } from "./launch.ts";

const SURFACES = new Map<string, Surface>([
  ...["", "resume", "fork", "agents"].map((name) => [name, "tui"] as const),
  ...["exec", "exec resume", "exec fork", "exec review", "review"].map((name) => [name, "exec"] as const),
  ["app-server", "app-server"],
]);

/** Commands that start or use an engine which other clients can reach. */
const SHARED_ENGINE_COMMANDS = ["app-server daemon", "app-server proxy", "remote-control", "debug app-server"];
const APPROVAL_FREE_OPERATIONS = ["stop", "status", "version", "disable-remote-control", "help"];

/** Undefined if the command cannot request an approval. */
export function getSurface(invocation: CodexInvocation): Surface | undefined {
  const onlyPrints = ["help", "version", "print-startup-config", "startup-oauth"].some((name) =>
    invocation.hasOption(name),
  );
  const onlyForks = invocation.name === "exec fork" && invocation.operands.length < 2;
  return onlyPrints || onlyForks ? undefined : SURFACES.get(invocation.name);
}

/** Whether this asks for the help of a command that takes Preflight's own option. */
export function isPreflightHelpRequest(invocation: CodexInvocation): boolean {
  const { subcommand, operands } = invocation;
  if (subcommand.at(-1) === "help") return SURFACES.has([...subcommand.slice(0, -1), ...operands].join(" "));
  return invocation.hasOption("help") && SURFACES.has(invocation.name);
}

/** A resumed thread keeps the policy that it had, so only a flag is conclusive for it. */
function isApprovalDisabled({ invocation, layers, cwd }: LaunchContext): boolean {
  if (SURFACES.get(invocation.name) !== "exec") return false;
  const requestedPolicy = getPermissionFlags(invocation).approvalPolicy ?? layers.flags.approval_policy;
  if (requestedPolicy || /resume|fork/.test(invocation.name)) return requestedPolicy === "never";
  const projects = readProjectConfigs(cwd, layers.home);
  return layers.effective.approval_policy === "never" && !projects.some((project) => "approval_policy" in project);
}

/** The first option that only the gate implements. */
function findGateOption({ invocation }: LaunchContext): string | undefined {
  return ["approval-predicate", "fail-on-denial"].find((name) => invocation.hasOption(name));
}

/** The gate would have nothing to do, and stock Codex nothing to warn about. Its `exec` can't approve anything. */
export function canSkipGate(launch: LaunchContext): boolean {
  const { invocation, layers } = launch;
  const isRemote = invocation.hasOption("remote") || invocation.hasOption("cloud");
  return !isRemote && !layers.hasPreflightKeys && !findGateOption(launch) && isApprovalDisabled(launch);
}

function hasRules({ layers, cwd }: LaunchContext): boolean {
  return [layers.home, ...findProjectConfigDirectories(cwd, layers.home)]
    .map((directory) => join(directory, "rules"))
    .some((directory) => existsSync(directory) && readdirSync(directory).some((name) => name.endsWith(".rules")));
}

/** The flag or command, if any, with which the gate cannot relay between client and engine. */
export function findUnsupportedOption(launch: LaunchContext, surface: Surface | undefined): string | undefined {
  const { invocation } = launch;
  if (!surface) {
    if (invocation.hasOption("help") || APPROVAL_FREE_OPERATIONS.includes(invocation.operands[0] ?? ""))
      return undefined;
    if (invocation.name === "queue" && invocation.hasOption("resume")) return "queue --resume";
    return SHARED_ENGINE_COMMANDS.includes(invocation.name) ? invocation.name : undefined;
  }
  const flag = ["remote", "cloud", "ignore-user-config", "remote-control", "managed-daemon"].find((name) =>
    invocation.hasOption(name),
  );
  if (flag) return `--${flag}`;
  if ((invocation.getLastValue("listen") ?? "stdio://") !== "stdio://") return "--listen";
  return invocation.hasOption("ignore-rules") && hasRules(launch) ? "--ignore-rules" : undefined;
}

/** Throws if a reviewer program or a predicate would be bypassed. Otherwise only reports are lost, and it warns. */
export function reportUnsupportedOption(launch: LaunchContext, unsupportedOption: string): void {
  const { layers } = launch;
  const gateOption = findGateOption(launch);
  const isGateRedundant = unsupportedOption.startsWith("--ignore") && isApprovalDisabled(launch);
  const conflictingSetting = gateOption
    ? `--${gateOption}`
    : layers.effective.approvals_reviewer === "command" && !isGateRedundant && 'approvals_reviewer = "command"';
  if (conflictingSetting) {
    throw new UsageError(
      `${unsupportedOption} can't be used with ${conflictingSetting}: its approvals would not pass through Preflight`,
    );
  }
  if (!isGateRedundant)
    console.error(`codex-preflight: with ${unsupportedOption} this is stock Codex, and there are no reports.`);
}
