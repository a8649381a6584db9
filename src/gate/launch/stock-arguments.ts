import { toOverrideArguments } from "../../codex/config/overrides.ts";
import { overridesPath } from "../../codex/config/precedence.ts";
import { readProjectConfigs } from "../../codex/config/project.ts";
import { applyEdits, listLeaves, omitKeys } from "../../codex/config/tables.ts";
import { isPreflightOption } from "./flag-overrides.ts";
import { CodexInvocation } from "./invocation.ts";
import type { LaunchContext } from "./launch.ts";

/** The arguments for the stock launcher: the user's own, and what it needs to read a config that says "command". */
export function buildStockArguments({ invocation: originalInvocation, layers, cwd }: LaunchContext): string[] {
  // `--approval-predicate` stays, for Codex to refuse by name.
  const invocation = new CodexInvocation(
    originalInvocation.omitOptions((option) => option.name === "config" && isPreflightOption(option)),
  );
  const higherLayers = [layers.explicit, ...readProjectConfigs(cwd, layers.home)];
  const paths = listLeaves(layers.unresolvedPaths).filter(
    ({ path }) => !higherLayers.some((layer) => overridesPath(layer, path)),
  );
  const mask = layers.getReviewerMask(cwd);
  const siblingFlags = omitKeys(
    layers.flags,
    Object.keys(layers.flags).filter((key) => !paths.some(({ path }) => path[0] === key)),
  );
  // Some subcommands keep only the innermost `-c` options, and the last one for a key wins.
  const lastConfigOption = invocation.options.findLast(({ name }) => name === "config");
  const insertionIndex = lastConfigOption ? lastConfigOption.index + lastConfigOption.length : 0;
  return invocation.args.toSpliced(
    insertionIndex,
    0,
    ...toOverrideArguments(applyEdits({ ...siblingFlags, ...mask }, paths)),
  );
}
