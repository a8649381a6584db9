import {
  deletesRemote,
  editsFiles,
  mayReadRemote,
  readsRemote,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import * as git from "./effects.ts";
import { analyseClone } from "./remotes.ts";
import { isAddress } from "./repository.ts";

const analyseRevert = (invocation: ProgramInvocation): void =>
  invocation.report(git.discards, invocation.operands.length > 0 ? invocation.operands : [invocation.cwd]);
const analyseClean = (invocation: ProgramInvocation): void =>
  invocation.report(git.cleans, invocation.operands.length > 0 ? invocation.operands : [invocation.cwd]);

/** An operand with a slash and no scheme or host is a directory. */
function analysePull(invocation: ProgramInvocation): void {
  const [source] = invocation.operands;
  if (source?.known && /^[^:]*\/[^:]*$/.test(source.text))
    invocation.report(withWording(git.fetches, "copiesCommits"), [invocation.toTarget(source, "path")]);
  else invocation.report(git.fetches);
}

/** With a URL operand, Subversion commits the change to the server immediately. */
function analyseSvnChange(invocation: ProgramInvocation): void {
  const addresses = invocation.operands.filter((operand) => isAddress(operand) || operand.text.startsWith("^/"));
  const isDeletion = /^(?:del|r[em])/.test(invocation.parsed.subcommands[0] ?? "") && invocation.name !== "svn rename";
  if (addresses.length > 0) invocation.report(isDeletion ? deletesRemote : updatesRemote, addresses);
  else if (isDeletion && invocation.hasOption("--force"))
    for (const path of invocation.operands) invocation.delete(path, { recursive: true });
  else
    invocation.report(
      isDeletion && !invocation.hasOption("--keep-local") ? git.removesTracked : git.stages,
      invocation.operands,
    );
}

export const otherVersionControl: ProgramTable = {
  hg: {
    operandsAreNames: true,
    options: `-R|--repository=cwd --cwd=cwd -q|--quiet -v|--verbose -y -r|--rev= -m|--message= -T|--template= -I= -X=
      -b|--branch= -u|--user= -d|--date= -f|--force -a|--all`,
    commands: {
      "status st log history diff summary sum annotate blame heads branches tags id identify root files manifest parents paths":
        { options: "-l|--limit= -k= -c= -[marudinpG] --stat --git --graph --patch", effects: git.readsRepository },
      cat: { options: "-o|--output=overwrite", operands: "read", effects: git.readsRepository },
      "add addremove forget move mv rename copy cp": {
        options: "-n|--dry-run",
        dryRun: "--dry-run",
        operands: "path",
        effects: git.stages,
      },
      "commit ci": { options: "-A --amend --close-branch", effects: git.commits },
      "branch bookmark": (invocation) =>
        invocation.report(invocation.operands.length > 0 ? git.changesRepository : runsUnknown),
      init: withWording(git.changesRepository, "createsRepository"),
      "tag merge graft backout resolve shelve unshelve import rebase": git.changesRepository,
      "update up checkout co": {
        options: "-C|--clean -c|--check",
        effects: git.switches,
        when: { "--clean": (invocation) => invocation.report(git.discards, [invocation.cwd]) },
      },
      revert: { options: "-C|--no-backup -n|--dry-run", dryRun: "--dry-run", effects: analyseRevert },
      "remove rm": {
        options: "-A|--after",
        operands: "path",
        effects: git.removesTracked,
        when: { "--after": git.stages },
      },
      "purge clean": { options: "-p|--print --dirs --files --no-confirm", dryRun: "--print", effects: analyseClean },
      "strip rollback histedit": { options: "--no-backup -k|--keep", effects: git.rewritesHistory },
      clone: analyseClone,
      pull: { options: "-u|--update", effects: analysePull },
      "incoming in outgoing out": mayReadRemote,
      push: { options: "--new-branch -B=", effects: git.pushes, when: { "--force": git.forcePushes } },
    },
  },
  svn: {
    options: `-r|--revision= -c|--change= -m|--message= -F|--file=read -q|--quiet -v|--verbose -R|--recursive --depth=
      -l|--limit= --username= --password= --non-interactive --force --xml --parents --keep-local --accept= --dry-run -u`,
    dryRun: "--dry-run",
    dryRunEffects: mayReadRemote,
    unmodelledOptions: "-u",
    commands: {
      "status st stat info diff di proplist propget pg": { operands: "list", effects: git.readsRepository },
      "log list ls blame cat": readsRemote,
      "checkout co export": analyseClone,
      "update up switch merge": [git.fetches, withWording(editsFiles, "updatesWorkingCopy")],
      "commit ci import lock unlock": updatesRemote,
      "add mkdir copy cp move mv rename delete del remove rm": analyseSvnChange,
      "resolve resolved propset ps propdel patch upgrade changelist": git.changesRepository,
      revert: analyseRevert,
      cleanup: {
        options: "--remove-unversioned --remove-ignored --vacuum-pristines",
        effects: git.changesRepository,
        when: { "--remove-unversioned --remove-ignored": analyseClean },
      },
    },
  },
};
