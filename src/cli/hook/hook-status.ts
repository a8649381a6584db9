import { withEngine } from "../../codex/engine/engine.ts";
import type * as Codex from "../../codex/generated/protocol.d.ts";
import { PATCHED_CODEX } from "../support/patched-codex.ts";
import { isPreflightCommand } from "./hook-files.ts";

interface HookStatus {
  /** The report hook, if Codex has loaded it. */
  hook: Codex.HookMetadata | undefined;
  /** What Codex says is wrong with the hook files. */
  problems: string[];
}

/** Asks Codex itself, which alone knows the hash that a hook is trusted by. The default is this package's build. */
export async function getHookStatus(codexHome: string, codex?: string): Promise<HookStatus> {
  const args = ["-c", 'approvals_reviewer="user"'];
  const command = {
    ...(codex ? { binary: codex } : PATCHED_CODEX),
    args,
    cwd: codexHome,
    env: { CODEX_HOME: codexHome },
  };
  const { data } = await withEngine(command, (call) => call("hooks/list", { cwds: [codexHome] }));
  const entry: Codex.HooksListEntry | undefined = data[0];
  if (!entry) throw new Error(`hooks/list returned no entry for ${codexHome}`);
  return {
    hook: entry.hooks.find((hook) => hook.source === "user" && "command" in hook && isPreflightCommand(hook.command)),
    problems: [...entry.warnings, ...entry.errors.map(({ message }) => message)],
  };
}
