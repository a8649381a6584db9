import {
  changesLocal,
  changesRemote,
  listens,
  readsRemote,
  runsProjectCode,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import { joinValues, sliceValue, type Value } from "../../../model/value.ts";
import { reportLeak } from "../../../runtime/network.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { storesLogin } from "../packages/effects.ts";
import * as git from "./effects.ts";
import { MERGE_OPTIONS, TRANSFER_OPTIONS, VERBOSITY_OPTIONS } from "./options.ts";
import { pushSpec } from "./push.ts";
import { createRemoteTarget, isAddress, recordRemote } from "./repository.ts";
import { checkPrintedRemotes } from "./secrets.ts";

/** A path or a bundle file, as opposed to a remote name or an address. */
function isLocalSource(invocation: ProgramInvocation, { text, known }: Value): boolean {
  const isPath = invocation.program === "git" && known && !text.includes(":");
  return (isPath && (text.endsWith(".bundle") || invocation.hasOption("--local"))) || /^(?:[./]|file:)/.test(text);
}

function analyseFetch(invocation: ProgramInvocation): void {
  const [remote, ...refspecs] = invocation.operands;
  const forcesAll = invocation.hasOption("--force");
  invocation.report(
    remote && isLocalSource(invocation, remote) ? withWording(git.fetches, "copiesCommits") : git.fetches,
    [remote && createRemoteTarget(invocation, remote)],
  );
  if (invocation.hasOption("--prune") && invocation.hasOption("--prune-tags"))
    invocation.report(withWording(git.deletesRef, "prunesTags"), ["refs/tags/*"]);
  for (const refspec of refspecs) {
    const localRef = sliceValue(refspec, refspec.text.indexOf(":") + 1);
    const isForced = refspec.text.startsWith("+") || forcesAll;
    if (isForced && localRef.text !== refspec.text && !localRef.text.startsWith("refs/remotes/"))
      invocation.report(git.forcesRef, [localRef]);
  }
}

export function analyseClone(invocation: ProgramInvocation): void {
  const [source, directory] = invocation.operands;
  if (!source) return;
  const isLocal = isLocalSource(invocation, source);
  invocation.report(isLocal ? withWording(git.changesRepository, "copiesCommits") : git.fetches, [
    createRemoteTarget(invocation, source),
  ]);
  // A secret before `@` is that host's own credential, so it is not a leak.
  if (!isLocal && !source.text.includes("@")) {
    reportLeak(
      invocation.frame,
      { secrets: source.taint?.secrets },
      [createRemoteTarget(invocation, source)],
      invocation.name,
    );
  }
  const name = source.text
    .split(/[/:]/)
    .findLast(Boolean)
    ?.replace(/\.(?:git|bundle)$/, "")
    .concat(invocation.hasOption("--bare --mirror") ? ".git" : "");
  invocation.create(directory ?? { ...source, text: name ?? "." });
}

function analyseSetRemote(invocation: ProgramInvocation): void {
  const [name, address] = invocation.operands;
  if (name && address) recordRemote(invocation, name, address);
  invocation.report(git.setsRemote, [
    name,
    address && isAddress(address) ? createRemoteTarget(invocation, address) : address,
  ]);
}

function analyseDaemon(invocation: ProgramInvocation): void {
  const acceptsPushes = invocation
    .getOptionValues("--enable")
    .some(({ text }) => text !== "upload-pack" && text !== "upload-archive");
  invocation.report(acceptsPushes ? { ...withWording(listens, "acceptsPushes"), risk: "high" } : listens);
}

const mailsPatches = { ...withWording(changesRemote, "mailsPatches"), reason: "wordings:mailsPatches.reason" };

export const remoteCommands: ProgramTable = {
  push: pushSpec,
  fetch: {
    options: `${TRANSFER_OPTIONS} --all -a|--append --atomic --unshallow --update-shallow --dry-run -f|--force -k|--keep -[tn]
      -m|--multiple -p|--prune -P|--prune-tags --no-prune --refetch --refmap= --set-upstream -u|--update-head-ok
      --no-write-fetch-head --porcelain`,
    effects: analyseFetch,
  },
  pull: {
    options: `${MERGE_OPTIONS} ${TRANSFER_OPTIONS} -r|--rebase=? --no-rebase --all -p|--prune -f|--force --unshallow --dry-run -t`,
    effects: [
      analyseFetch,
      (invocation) =>
        invocation.hasOption("--dry-run") ||
        invocation.report(
          invocation.hasOption("--rebase") ? withWording(git.rebases, "rebasesOntoUpstream") : git.merges,
        ),
    ],
  },
  clone: {
    options: `${TRANSFER_OPTIONS} -b|--branch= -o|--origin= --single-branch --no-single-branch --recursive --shallow-submodules
      --bare --mirror -n|--no-checkout --sparse -l|--local --no-local -s|--shared --no-hardlinks --reference= --dissociate
      --separate-git-dir=create -c|--config= -u=shell --revision= --remote-submodules`,
    effects: analyseClone,
  },
  "ls-remote": {
    options:
      "-h|--heads -b|--branches -t|--tags --refs -q|--quiet --exit-code --get-url --symref --sort= --upload-pack=shell",
    effects: (invocation) =>
      invocation.report(readsRemote, [
        invocation.operands[0] && createRemoteTarget(invocation, invocation.operands[0]),
      ]),
  },
  remote: {
    options: "-v|--verbose",
    effects: [git.readsRepository, (invocation) => invocation.hasOption("-v") && checkPrintedRemotes(invocation)],
    commands: {
      "add set-url": {
        options: "-f -t= -m= --tags --no-tags --mirror=? --push --add --delete",
        effects: analyseSetRemote,
      },
      rename: acceptAnyOptions(git.renamesRemote, "name"),
      "remove rm set-head set-branches": acceptAnyOptions(git.setsRemote, "name"),
      "get-url": { options: "--push --all", effects: [git.readsRepository, checkPrintedRemotes] },
      show: {
        effects: [
          (invocation) =>
            invocation.report(invocation.operands.length > 0 ? readsRemote : git.readsRepository, invocation.operands),
          checkPrintedRemotes,
        ],
      },
      update: { options: "-p|--prune", effects: analyseFetch },
      prune: {
        options: "-n|--dry-run",
        operands: "name",
        effects: [withWording(git.changesRepository, "prunesTrackingRefs"), readsRemote],
        when: { "--dry-run": readsRemote },
      },
    },
  },
  submodule: {
    options: `${VERBOSITY_OPTIONS} --recursive --cached`,
    effects: git.readsRepository,
    commands: {
      "status summary": git.readsRepository,
      add: { options: "-b|--branch= -f|--force --name= --depth=", effects: analyseClone },
      update: {
        options: `${TRANSFER_OPTIONS} --init --remote -N|--no-fetch -f|--force --checkout --rebase --merge --single-branch`,
        effects: git.fetches,
        also: {
          "--force": (invocation) =>
            invocation.report(git.discards, invocation.operands.length > 0 ? invocation.operands : [invocation.cwd]),
        },
      },
      deinit: {
        options: "-f|--force --all",
        operands: "path",
        effects: withWording(git.removesTracked, "emptiesSubmodule"),
        when: { "--force": git.dropsCheckout },
      },
      "init sync set-url set-branch absorbgitdirs": acceptAnyOptions(git.changesRepository),
      foreach: {
        stopAtOperand: true,
        effects: [git.changesRepository, (invocation) => invocation.runShell(joinValues(invocation.operands, " "))],
      },
    },
  },
  subtree: {
    options: "-P|--prefix=path --squash -m|--message= -b|--branch= --rejoin -q",
    commands: {
      "add pull": [analyseFetch, (invocation) => invocation.report(git.merges)],
      "merge split": git.changesRepository,
      push: pushSpec,
    },
  },
  lfs: {
    otherOptions: "switch",
    commands: {
      "ls-files status env version": git.readsRepository,
      track: (invocation) =>
        invocation.report(invocation.operands.length > 0 ? git.changesRepository : git.readsRepository),
      // Without `--local`, these change the user's git settings.
      "install uninstall": {
        options: "--local --worktree",
        effects: changesLocal,
        when: { "--local --worktree": git.changesRepository },
      },
      "fsck untrack checkout update prune": git.changesRepository,
      "fetch pull": withWording(git.fetches, "downloadsData"),
      locks: readsRemote,
      push: (invocation) =>
        invocation.report(withWording(git.pushes, "uploadsData"), invocation.operands, { count: 0 }),
      "lock unlock": { operands: "name", effects: updatesRemote },
      migrate: { commands: { info: git.fetches, "import export": git.rewritesHistory } },
    },
  },
  "credential credential-store credential-cache credential-osxkeychain credential-manager credential-libsecret": {
    options: "--file= --timeout=",
    commands: { "fill get": showsSecret, "approve store reject erase exit": storesLogin },
  },
  "send-email": {
    options:
      "--to= --cc= --bcc= --from= --subject= --in-reply-to= --confirm= --annotate --quiet --dry-run -# --to-cmd=shell --cc-cmd=shell --sendmail-cmd=shell",
    effects: mailsPatches,
    // A dry run still runs the validation hook.
    when: {
      "--dry-run": (invocation) =>
        invocation.report(invocation.parsed.unknownOptions.length > 0 ? mailsPatches : runsProjectCode),
    },
  },
  daemon: { ...acceptAnyOptions(analyseDaemon), options: "--enable=" },
  instaweb: {
    ...acceptAnyOptions(listens),
    options: "-l|--local --stop",
    when: { "--stop": runsUnknown, "--local": withWording(listens, "listensLocally") },
  },
};
