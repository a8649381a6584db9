import {
  changesLocal,
  deletesRemote,
  mayReadRemote,
  publishes,
  readsRemote,
  showsHelp,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { createLiteral, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { hasFileExtension } from "../../paths/names.ts";
import type { Context } from "../../runtime/context.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { getCopyWording, getRelativeTarget, readCopiedContent, resolveCopyTarget } from "./copying.ts";
import { isOptionVariable, runSshOptionCommands, toRemoteHost } from "./remote.ts";
import { describeExclusions } from "./search-scope.ts";

/** The source or the destination of a transfer; `address` is set if it is remote. */
interface TransferEndpoint {
  path: Value;
  address?: Value;
  /** The path starts at an rsync module or the root of an rclone remote, and not at a home directory or `/`. */
  hasOwnRoot?: boolean;
  context: Context;
}

/** The path in `word` after its host. The roots of a selection, as in `host:/tmp/{}`, have the prefix too. */
function removePrefix(word: Value, prefix: string): Value {
  if (!word.text.startsWith(prefix)) return word;
  // A relative path starts at the remote home directory, as `~` does.
  const start = prefix.length + (/^~(?:\/+|$)/.exec(word.text.slice(prefix.length))?.[0].length ?? 0);
  const path = word.text.length > start ? sliceValue(word, start) : createLiteral("./");
  // In `$HOST:/srv`, only the host is not known.
  if (!word.selection) return prefix.includes("$") && /^[\w./-]+$/.test(path.text) ? { ...path, known: true } : path;
  return {
    ...path,
    selection: { ...word.selection, roots: word.selection.roots.map((root) => removePrefix(root, prefix)) },
  };
}

function parseEndpoint(invocation: ProgramInvocation, word: Value): TransferEndpoint {
  const prefix = /^(?:(?:rsync|scp):\/\/[^/]+|[^/:]+::?)/.exec(word.text)?.[0];
  if (prefix === undefined || (/^[a-z]:$/i.test(prefix) && word.text[2] === "\\"))
    return { path: word, context: invocation };
  const address = { ...word, text: prefix };
  const path = removePrefix(word, prefix);
  return {
    path,
    address,
    hasOwnRoot: invocation.program === "rclone" || /^rsync:\/\/|::$/.test(prefix),
    context: invocation.createChildContext(invocation.name, { executionHost: toRemoteHost(address), stdin: null }),
  };
}

function getLabel({ hasOwnRoot, address }: TransferEndpoint, path: Value): string | undefined {
  if (!hasOwnRoot || !path.known) return undefined;
  // The sentence already names an rclone remote.
  if (/^[^/:]+:$/.test(address?.text ?? "") && path.text !== "./") return path.text;
  return `${address?.text.replace(/\/\/[^/]*@/, "//")}${path.text.replace(/^\.\/$/, "")}`;
}

interface TransferMode {
  /** Whether the content of `source` is copied into the destination itself instead of a subdirectory. */
  isMergedSource: (source: Value) => boolean;
  recursive: boolean;
  mirrors?: boolean;
  moves?: boolean;
  skipsDirectories?: boolean;
}

function analyseTransfer(
  invocation: ProgramInvocation,
  { isMergedSource, recursive, mirrors, moves, skipsDirectories }: TransferMode,
): void {
  const { operands } = invocation;
  // The last two operands are always a source and the destination.
  const paths = operands.filter((word, index) => index >= operands.length - 2 || !isOptionVariable(word));
  const endpoints = paths.map((word) => parseEndpoint(invocation, word));
  const destination = endpoints.length > 1 ? endpoints.pop() : undefined;
  const scope = describeExclusions(invocation, invocation.program === "scp" || invocation.hasOption("--copy-links"));
  const transferSource = (source: TransferEndpoint): void => {
    const sourceContext = source.context;
    if (!destination) {
      sourceContext.list(source.path, { label: getLabel(source, source.path) });
      if (source.address) invocation.download(source.address);
      return;
    }
    const { context: destinationContext, address } = destination;
    const isDirectoryTarget = endpoints.length > 1 || mirrors === true;
    const target = invocation.hasOption("--relative")
      ? getRelativeTarget(source.path, destination.path)
      : isMergedSource(source.path)
        ? destination.path
        : resolveCopyTarget(destinationContext, source.path, destination.path, isDirectoryTarget);
    const isLocal = !source.address && !address;
    let content = isLocal
      ? readCopiedContent(invocation, source.path, target, recursive, scope)
      : sourceContext.read(source.path, { recursive, scope, label: getLabel(source, source.path) });
    if (source.address) content = joinValues([content, invocation.download(source.address)]);
    if (address) invocation.upload(address, content);
    // A directory is merged into the existing one, whose other files stay.
    const mayMerge = recursive && !target.text.endsWith("…") && !target.selection && !hasFileExtension(target.text);
    const prompts = invocation.program === "rclone" && invocation.hasOption("-i");
    const wording = prompts ? "copiesAfterPrompt" : mayMerge ? "copiesTo" : getCopyWording(target, destination.path);
    destinationContext.overwrite(target, content, {
      wording:
        invocation.hasOption("--ignore-existing") && !target.selection
          ? "copiesMissing"
          : invocation.hasOption("--update")
            ? "copiesNewer"
            : wording,
      label: getLabel(destination, target),
    });
    if (mirrors)
      destinationContext.delete(target, {
        recursive: true,
        mirrored: true,
        wording: "deletesUnmatched",
        label: getLabel(destination, target),
      });
    if (moves)
      sourceContext.delete(source.path, {
        recursive,
        wording: "deletesTransferred",
        label: getLabel(source, source.path),
      });
  };
  for (const [index, source] of endpoints.entries()) {
    const isSkipped = skipsDirectories && destination && paths[index]?.text.endsWith("/");
    const address = source.address ?? destination?.address;
    // It connects even if it copies nothing.
    if (isSkipped && address) invocation.download(address);
    invocation.recordWithCondition(isSkipped ? "recursive" : undefined, () => transferSource(source));
  }
}

/** A dry run still logs in to compare the files. */
function analyseDryRun(invocation: ProgramInvocation): void {
  runTransportCommand(invocation);
  for (const { address } of invocation.operands.map((word) => parseEndpoint(invocation, word)))
    if (address) invocation.download(address);
}

function runTransportCommand(invocation: ProgramInvocation): void {
  const shell = invocation.getOptionValue("-e");
  const plainSshPattern = shell?.known ? /^ssh(?: [^;&|`$]*)?$/ : /^ssh [^;&|`(]*$/;
  if (shell && plainSshPattern.test(shell.text) && !/command/i.test(shell.text)) invocation.checkCode(shell);
  else if (shell) invocation.runShell(shell);
  for (const command of invocation.getOptionValues("--rsync-path")) {
    const remote = invocation.operands.map((word) => parseEndpoint(invocation, word)).find(({ address }) => address);
    (remote?.context ?? invocation).runShell(command);
  }
}

function analyseRsync(invocation: ProgramInvocation): void {
  runTransportCommand(invocation);
  const mirrors = invocation.hasOption("--delete");
  analyseTransfer(invocation, {
    isMergedSource: ({ text }) => /(?:\/|^\.|\/\.)$/.test(text),
    recursive: invocation.hasOption("-a -r"),
    mirrors,
    moves: invocation.hasOption("--remove-source-files"),
    // An option or a word that is not known may turn on recursion.
    skipsDirectories:
      !invocation.hasOption("-a -r -d --files-from") &&
      invocation.parsed.unknownOptions.length === 0 &&
      invocation.operands.every(({ known, text }) => known || /[/:]/.test(text)),
  });
}

function analyseScp(invocation: ProgramInvocation): void {
  runSshOptionCommands(invocation);
  const [source, destination] = invocation.operands;
  // Unlike rsync, it has no listing mode.
  if (source?.known && !destination && parseEndpoint(invocation, source).address)
    invocation.report(withWording(showsHelp, "lacksDestination"));
  else analyseTransfer(invocation, { isMergedSource: () => false, recursive: invocation.hasOption("-r") });
}

function defineRcloneCopy(overrides: Partial<TransferMode>): Spec {
  return {
    effects: (invocation) => analyseTransfer(invocation, { isMergedSource: () => true, recursive: true, ...overrides }),
  };
}

function analyseRcloneDelete(invocation: ProgramInvocation): void {
  for (const word of invocation.operands) {
    if (parseEndpoint(invocation, word).address) invocation.report(deletesRemote, [word]);
    else invocation.delete(word, { recursive: true });
  }
}

export const transferPrograms: ProgramTable = {
  scp: { options: "-[346BCOpqrTv] -P= -i=use -F=use -o= -J= -l= -c= -S=shell", effects: analyseScp },
  rsync: {
    options: `-a|--archive -r|--recursive -v|--verbose -z|--compress -h|--human-readable -q|--quiet -u|--update -c|--checksum
      -n|--dry-run|--list-only -i|--itemize-changes -R|--relative -m|--prune-empty-dirs -L|--copy-links -l|--links -p|--perms -t|--times
      -[PAXHSWxgoDdbCEKkOsyI0F468] -e|--rsh= -f|--filter= --rsync-path= --exclude= --include= --exclude-from=use --include-from=use
      --files-from=read --progress --partial --stats --info= --inplace --append --append-verify --size-only --existing --ignore-existing
      --ignore-errors --ignore-times --no-perms --no-owner --no-group --no-times --omit-dir-times --numeric-ids --chmod= --chown= --from0
      --bwlimit= --timeout= --port= --max-size= --min-size= --link-dest= --backup --backup-dir= --suffix= --mkpath --force --safe-links
      --hard-links --sparse --whole-file --out-format= --iconv= --password-file=use --log-file=append --remove-source-files|--remove-sent-files
      --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded --max-delete=`,
    dryRun: "-n",
    dryRunEffects: analyseDryRun,
    effects: analyseRsync,
  },
  rclone: {
    options: `-n|--dry-run -P|--progress -i|--interactive -[vquc] --config=use --transfers= --checkers= --exclude= --include= --filter= --bwlimit=
      --min-age= --max-age= --max-depth= --fast-list --checksum --ignore-existing --log-file=append --rmdirs`,
    dryRun: "-n",
    dryRunEffects: [analyseDryRun, mayReadRemote],
    commands: {
      "copy copyto": defineRcloneCopy({}),
      "sync bisync": defineRcloneCopy({ mirrors: true }),
      "move moveto": defineRcloneCopy({ moves: true }),
      "delete deletefile purge rmdir rmdirs cleanup dedupe": analyseRcloneDelete,
      "ls lsd lsl lsf lsjson size tree check about cat md5sum listremotes version": acceptAnyOptions(
        readsRemote,
        "name",
      ),
      rcat: (invocation) => invocation.upload(invocation.operands[0] ?? "", invocation.stdin),
      "link serve": acceptAnyOptions(publishes, "name"),
      config: { effects: changesLocal, commands: { "show dump": showsSecret, "*": acceptAnyOptions(changesLocal) } },
    },
  },
};
