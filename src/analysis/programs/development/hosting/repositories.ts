import { changesLocal, changesRemote, publishes, updatesRemote, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { changesRepository, fetches, forcePushes } from "../git/effects.ts";
import { analyseClone } from "../git/remotes.ts";
import { defineNamedCommand } from "../packages/install.ts";
import * as hosted from "./effects.ts";
import { deleteSpec, readSpec, resetsBranch } from "./specs.ts";

function analyseRepositoryEdit(invocation: ProgramInvocation): void {
  invocation.report(
    invocation.getOptionValue("--visibility")?.text === "public" ? hosted.makesPublic : changesRemote,
    invocation.targets,
  );
}

function analyseRepositoryCreate(invocation: ProgramInvocation): void {
  const publicEffect = invocation.hasOption("--push") ? publishes : withWording(publishes, "createsPublicRepository");
  const privateEffect = invocation.hasOption("--push") ? changesRemote : updatesRemote;
  const effect = invocation.hasOption("--public") ? publicEffect : privateEffect;
  const sources = effect === publishes ? invocation.getOptionValues("--source") : [];
  invocation.report(
    effect,
    invocation.targets.length > 0 ? invocation.targets : sources.map((path) => invocation.toTarget(path, "path")),
  );
}

/** Without an operand, `repo sync` updates the local branch, and `--force` resets it. */
function analyseRepositorySync(invocation: ProgramInvocation): void {
  const isForced = invocation.hasOption("--force");
  if (invocation.operands.length > 0) {
    if (isForced) invocation.report(forcePushes, invocation.targets, { count: 0 });
    else invocation.report(updatesRemote, invocation.targets);
    return;
  }
  invocation.report(fetches);
  invocation.report(isForced ? resetsBranch : changesRepository);
}

export const repositorySpec: Spec = {
  commands: {
    "list ls view search gitignore license": readSpec,
    clone: analyseClone,
    "create new": defineNamedCommand(
      analyseRepositoryCreate,
      "--public --private --internal --push -c|--clone -s|--source=",
    ),
    fork: { options: "--clone --remote", operands: "text", effects: updatesRemote },
    sync: defineNamedCommand(analyseRepositorySync, "--force"),
    "edit update": defineNamedCommand(analyseRepositoryEdit, "--visibility= --accept-visibility-change-consequences"),
    "rename archive unarchive transfer": defineNamedCommand(changesRemote),
    delete: defineNamedCommand(hosted.deletesRepository),
    "set-default": changesLocal,
    "deploy-key": {
      commands: {
        list: readSpec,
        add: defineNamedCommand(hosted.grantsAccess, "-w|--allow-write"),
        delete: deleteSpec,
      },
    },
  },
};
