import { showsHelp, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import * as git from "./effects.ts";
import { analyseClone } from "./remotes.ts";

/** Every command first records the working copy as a commit, so even a query changes the repository. */
const querySpec = acceptAnyOptions(
  { ...withWording(git.readsRepository, "readsAfterSnapshot"), risk: "medium", kinds: ["repository_change"] },
  "text",
);
const changeSpec = acceptAnyOptions(git.changesRepository, "text");
const rewriteSpec = acceptAnyOptions(git.rewritesHistory, "text");

function analyseRestore(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--into --changes-in")) invocation.report(git.rewritesHistory);
  else invocation.report(git.discards, invocation.operands.length > 0 ? invocation.operands : [invocation.cwd]);
}

export const jujutsu: ProgramTable = {
  jj: {
    options: "-R|--repository=cwd --at-op|--at-operation= --color= --no-pager --quiet --ignore-working-copy -h|--help",
    help: "--help",
    effects: git.changesRepository,
    commands: {
      "help version": acceptAnyOptions((invocation) => invocation.report(showsHelp, [], { program: "jj" }), "text"),
      "status st log diff show evolog root interdiff": querySpec,
      "new commit ci describe desc edit next prev squash split rebase absorb duplicate undo redo": changeSpec,
      abandon: rewriteSpec,
      bisect: {
        commands: {
          run: {
            options: "-r|--range= --find-good",
            stopAtOperand: true,
            effects: [git.changesRepository, (invocation) => invocation.run(invocation.operands)],
          },
        },
      },
      restore: { ...acceptAnyOptions(analyseRestore), options: "-f|--from= -t|--to|--into= -c|--changes-in=" },
      "op operation": {
        commands: {
          "log show diff": querySpec,
          abandon: rewriteSpec,
          restore: acceptAnyOptions(withWording(git.rewritesHistory, "restoresOperation"), "text"),
        },
      },
      git: {
        commands: {
          clone: { options: "--remote= --depth= -b|--branch= --colocate", effects: analyseClone },
          remote: {
            commands: {
              list: querySpec,
              rename: acceptAnyOptions(git.renamesRemote, "name"),
              "add remove set-url": acceptAnyOptions(git.setsRemote, ["name", "text"]),
            },
          },
          fetch: acceptAnyOptions(git.fetches),
          push: {
            ...acceptAnyOptions((invocation) => invocation.report(git.pushes, [], { count: 0 })),
            dryRun: "--dry-run",
            dryRunEffects: git.changesRepository,
            also: { "--deleted": git.prunesRemote },
          },
        },
      },
    },
  },
};
