import { resolve } from "node:path";
import { toStockConfig } from "../../../codex/config/layers.ts";
import { toOverrideArguments } from "../../../codex/config/overrides.ts";
import { readProjectConfigs } from "../../../codex/config/project.ts";
import { omitKeys } from "../../../codex/config/tables.ts";
import type { ClientCommand } from "../client.ts";
import { BYPASS_OPTION, getPermissionFlags, OVERRIDE_OPTIONS } from "../flag-overrides.ts";
import type { LaunchContext } from "../launch.ts";
import { SANDBOX_KEYS } from "../thread-flags.ts";

type TuiCommand = Omit<ClientCommand, "home">;

function buildCommand(
  { binary, invocation }: LaunchContext,
  droppedOptions: string[],
  addedArguments: string[],
): TuiCommand {
  // The engine reads the images, and with `--cd` it runs in another directory.
  const images = invocation.images.map((path) => `--image=${invocation.hasOption("cd") ? resolve(path) : path}`);
  const options = invocation.formatOptionsExcept([...OVERRIDE_OPTIONS, "no-daemon", "image", ...droppedOptions]);
  const operands = invocation.operands.length > 0 ? ["--", ...invocation.operands] : [];
  return { binary, subcommand: invocation.subcommand, args: [...options, ...images, ...addedArguments, ...operands] };
}

function getPermissionArguments({ invocation, layers }: LaunchContext): string[] {
  const { sandbox, approvalPolicy } = getPermissionFlags(invocation);
  if (invocation.hasOption("approve-for-me")) return [`--sandbox=${sandbox}`, `--ask-for-approval=${approvalPolicy}`];
  // As a flag it outranks the config of any project that the session moves to, as `-c` does.
  const sandboxOverride = !sandbox && invocation.name !== "agents" && layers.flags.sandbox_mode;
  return sandboxOverride ? [`--sandbox=${sandboxOverride}`] : [];
}

/** Any `-c` would make a local TUI start an engine of its own, so it reads the overrides from its config. */
export function buildLocalCommand(launch: LaunchContext): TuiCommand {
  return buildCommand(launch, [], getPermissionArguments(launch));
}

/** A remote TUI rejects writable directories, and any permissions for a thread that exists. The gate sets them. */
export function buildRemoteCommand(launch: LaunchContext): TuiCommand {
  const { invocation, layers, cwd } = launch;
  const reopens = ["resume", "fork"].includes(invocation.name);
  const omittedKeys = reopens ? [...SANDBOX_KEYS, "approval_policy"] : ["sandbox_workspace_write"];
  const flags = omitKeys(toStockConfig(layers.flags), [...omittedKeys, "approvals_reviewer"]);
  // Without `--cd`, it neither asks for trust in it nor limits `--last` to it.
  const hasThreadReference =
    invocation.hasOption("all") || (invocation.operands.length > 0 && !invocation.hasOption("last"));
  const keepsSavedDirectory = reopens && hasThreadReference && !invocation.hasOption("cd");
  // `resume` refuses this override. Without it, Codex names the file to correct, or ignores an untrusted project.
  const projectNeedsMask =
    !reopens && readProjectConfigs(cwd, layers.home).some((project) => project.approvals_reviewer === "command");
  return buildCommand(
    launch,
    ["add-dir", "cd", ...(reopens ? ["sandbox", "ask-for-approval", BYPASS_OPTION] : [])],
    [
      ...(reopens ? [] : getPermissionArguments(launch)),
      ...(keepsSavedDirectory ? [] : [`--cd=${cwd}`]),
      ...toOverrideArguments({ ...flags, ...(projectNeedsMask && layers.getReviewerMask(cwd)) }),
    ],
  );
}
