import { runsProjectCode, showsHelp } from "../../../model/effects.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { rewritesHistory } from "./effects.ts";
import { filterRepoSpec } from "./filter-repo.ts";
import { historyCommands } from "./history.ts";
import { readCommands } from "./reading.ts";
import { remoteCommands } from "./remotes.ts";
import { checkRepositoryCode } from "./repository-code.ts";
import { analyseAlias, checkOverrides, configSpec } from "./settings.ts";
import { workingTreeCommands } from "./working-tree.ts";

export const git: ProgramTable = {
  git: {
    options: `-C=cwd -c|--config= --config-env= --git-dir=list --work-tree=cwd --namespace= -P|--no-pager -p|--paginate
      --bare --no-replace-objects --literal-pathspecs --no-optional-locks --no-advice --version -h|--help`,
    help: "--help",
    operandsAreNames: true,
    before: (invocation) => {
      checkOverrides(invocation);
      checkRepositoryCode(invocation);
    },
    effects: showsHelp,
    commands: {
      ...readCommands,
      ...workingTreeCommands,
      ...historyCommands,
      ...remoteCommands,
      config: configSpec,
      "*": { raw: true, effects: analyseAlias },
    },
  },
  "git-filter-repo": filterRepoSpec,
  bfg: {
    otherOptions: "value",
    effects: rewritesHistory,
    when: { "--dry-run --analyze": runsProjectCode },
  },
  "git-lfs": { raw: true, effects: (invocation) => invocation.run(["git", "lfs", ...invocation.operands]) },
};
