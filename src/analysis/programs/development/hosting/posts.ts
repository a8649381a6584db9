import { changesRemote, type Effect, mayReadRemote, updatesRemote, withWording } from "../../../model/effects.ts";
import { collectTaint, type Value } from "../../../model/value.ts";
import { reportLeak } from "../../../runtime/network.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { deletesRemoteRef, discards, fetches, switches } from "../git/effects.ts";
import { recordBranch } from "../git/repository.ts";
import { defineNamedCommand } from "../packages/install.ts";
import { getSiteName } from "./api.ts";
import * as hosted from "./effects.ts";
import { deleteSpec, readSpec, resetsBranch } from "./specs.ts";

const POST_OPTIONS = "-t|--title= -b|--body= -F|--body-file=read -d|--draft -f|--fill --dry-run";

function definePost(effect: Effect): Spec {
  const analysePost = (invocation: ProgramInvocation): void => {
    const opensForm = effect !== hosted.posts && invocation.hasOption("--web");
    invocation.report(
      opensForm ? withWording(effect, effect === hosted.opensRequest ? "opensRequestForm" : "opensForm") : effect,
      invocation.targets,
      {
        site: getSiteName(invocation),
      },
    );
    reportCredentials(invocation, invocation.getOptionValues("--body --title"));
  };
  return { ...defineNamedCommand(analysePost, POST_OPTIONS), dryRun: "--dry-run", dryRunEffects: mayReadRemote };
}

const postSpec = definePost(hosted.posts);

/** Reading a secret file already taints the invocation. A credential variable leaks only through stdin or `sentValues`. */
export function reportCredentials(invocation: ProgramInvocation, sentValues: readonly Value[]): void {
  reportLeak(
    invocation.frame,
    { credentials: collectTaint([invocation.stdin, ...sentValues])?.credentials },
    [],
    invocation.name,
  );
}

const reportBranchDeletion = (invocation: ProgramInvocation): void =>
  invocation.report(deletesRemoteRef, [], { count: 0 });

export const definePullRequest = (mergeOptions: string): Spec => ({
  commands: {
    "list ls view show status checks diff": readSpec,
    "create new": definePost(hosted.opensRequest),
    "edit update comment note review approve ready reopen lock unlock update-branch revert": postSpec,
    close: {
      ...postSpec,
      options: "-d|--delete-branch -c|--comment=",
      also: { "--delete-branch": reportBranchDeletion },
    },
    "checkout co": {
      ...defineNamedCommand(
        [fetches, { ...switches, key: "git:switchesToRequest" }, (invocation) => recordBranch(invocation, undefined)],
        "-f|--force",
      ),
      also: {
        "--force": [
          (invocation) => invocation.report(discards, [invocation.cwd]),
          (invocation) => invocation.report(resetsBranch),
        ],
      },
    },
    "merge accept": {
      ...defineNamedCommand(
        hosted.mergesRequest,
        `--admin --auto --disable-auto -s|--squash -r|--rebase -d|--delete-branch ${mergeOptions}`,
      ),
      when: { "--disable-auto": updatesRemote, "--auto": withWording(hosted.mergesRequest, "mergesWhenReady") },
      also: { "--admin": hosted.bypassesReview, "--delete-branch": reportBranchDeletion },
    },
    delete: deleteSpec,
  },
});

export const issueSpec: Spec = {
  operandType: "issue",
  commands: {
    "list ls view show status": readSpec,
    "create new": definePost(hosted.opensIssue),
    "edit update comment note close reopen lock unlock pin unpin develop": postSpec,
    transfer: defineNamedCommand(changesRemote),
    delete: deleteSpec,
  },
};
