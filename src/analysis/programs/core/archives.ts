import { defineEffect, type Effect, inspects, processesText, withWording } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, type Text, toValue, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { compressorPrograms } from "./compressors.ts";
import { mayReplaceExisting } from "./existing-output.ts";
import { describeExclusions } from "./search-scope.ts";
import { readFileList } from "./text.ts";

const extracts = { ...defineEffect("files:extract", "medium", "overwrite", "creation"), targetType: "path" } as const;

/** Whether some existing files are kept: `cpio` replaces only older ones by default. */
function keepsExistingFiles(invocation: ProgramInvocation): boolean {
  if (invocation.program === "cpio") return !invocation.hasOption("-u");
  if (invocation.program === "unzip")
    return invocation.hasOption("-n") ? !invocation.hasOption("-o") : !mayReplaceExisting(invocation, "-o");
  if (/^7z|rar$/.test(invocation.program))
    return !mayReplaceExisting(invocation, invocation.program.endsWith("rar") ? "-y -o" : "-y -a");
  return invocation.program.endsWith("tar") && invocation.hasOption("-k --skip-old-files");
}

function extractArchive(
  invocation: ProgramInvocation,
  directory: Text,
  allowsAnyPath = false,
  effect: Effect = keepsExistingFiles(invocation) ? withWording(extracts, "extractsSelectively") : extracts,
): void {
  const {
    pathCategory,
    isStartup: startup,
    isAgentSetting: agent,
    isGitData: git,
    isSecret: secret,
    isWholeCategory: whole,
  } = invocation.locate(directory);
  const isRoutine = pathCategory === "workspace" || pathCategory === "temp" || pathCategory === "unknown";
  const risk =
    pathCategory === "system" && whole && invocation.frame.root && invocation.resolve(directory).text === "/"
      ? "critical"
      : "high";
  if (startup || agent || git || secret) invocation.overwrite(directory);
  else invocation.report(isRoutine && !allowsAnyPath ? effect : { ...effect, risk }, [directory]);
  if (invocation.taint?.downloads && !whole)
    invocation.recordContent(directory, createUnknownValue("", invocation.taint));
  if (pathCategory === "unknown") invocation.list(directory);
  if (allowsAnyPath) invocation.recordUnknown("shell:unknown.archive");
}

/** The wording for an existing archive that keeps its other members. */
function getUpdateWording(invocation: ProgramInvocation): "appendsToArchive" | "updatesArchive" | undefined {
  if (invocation.program.endsWith("tar")) return invocation.hasOption("-c") ? undefined : "appendsToArchive";
  if (invocation.program === "cpio") return invocation.hasOption("-A") ? "appendsToArchive" : undefined;
  return invocation.hasOption("-FS") ? undefined : "updatesArchive";
}

function isRecursive(invocation: ProgramInvocation): boolean {
  if (invocation.parsed.unknownOptions.length > 0) return true;
  if (invocation.program === "zip") return invocation.hasOption("-r");
  // In tar, the option applies only to the names after it.
  const { args, operands } = invocation;
  const position = args.findIndex(({ text }) => text === "--no-recursion");
  return position < 0 || operands.some((operand) => args.indexOf(operand) < position);
}

/** `zip` and `7z` add the format's extension to a name that has none. */
function addExtension(archive: Value, extension: string): Value {
  const lacksExtension = archive.known && !archive.glob && /(?:^|\/)\w[^./]*$/.test(archive.text);
  return lacksExtension && !archive.text.startsWith("/dev/") ? joinValues([archive, ".", extension]) : archive;
}

/** Members are not files on disk, but a printed one may be a secret by its name, or hold a key. */
function printMembers(invocation: ProgramInvocation, archive: Value, members: readonly Value[]): void {
  invocation.read(archive, { scope: { decompresses: true } });
  // Other than in `unzip`, a directory's name selects everything in it.
  const fileName = invocation.program === "unzip" ? /(?:^|\/)[^*?[/]+$/ : /(?:^|\/)[^*?[/]*\.\w+$/;
  if (members.length === 0 || !members.every(({ text }) => fileName.test(text)))
    invocation.recordUnknown("shell:unknown.archive");
  for (const member of members) if (!member.known || invocation.locate(member).isSecret) invocation.read(member);
}

function createArchive(
  invocation: ProgramInvocation,
  paths: readonly Value[],
  archive: Value | undefined,
  removesSources: boolean,
): void {
  const scope = describeExclusions(
    invocation,
    invocation.program === "zip" ? !invocation.hasOption("-y") : invocation.hasOption("--dereference"),
  );
  const recursive = isRecursive(invocation);
  for (const path of paths) {
    if (!recursive && path.selection?.entryType === "directory") invocation.list(path);
    else invocation.read(path, { recursive, scope });
  }
  if (removesSources) for (const path of paths) invocation.delete(path, { recursive, wording: "deletesTransferred" });
  if (archive) invocation.overwrite(archive, undefined, { wording: getUpdateWording(invocation) });
}

/** Rewrites `tar czf a.tgz`, whose first word is a cluster of option letters with their values following in order. */
function expandOldStyleOptions(invocation: ProgramInvocation): Text[] {
  const [letters, ...rest] = invocation.args;
  const words = [...(letters?.text ?? "")].flatMap((letter): Text[] =>
    "fCTXbIgLNKV".includes(letter) ? [`-${letter}`, rest.shift() ?? ""] : [`-${letter}`],
  );
  return [invocation.program, ...words, ...rest];
}

function analyseTar(invocation: ProgramInvocation): void {
  if (/^[a-zA-Z]+$/.test(invocation.args[0]?.text ?? "")) {
    invocation.run(expandOldStyleOptions(invocation));
    return;
  }
  const archive = invocation.getOptionValue("-f") ?? createLiteral("-");
  const directory = invocation.getOptionValue("-C") ?? createLiteral(".");
  for (const action of invocation.getOptionValues("--checkpoint-action"))
    if (action.text.startsWith("exec=")) invocation.runShell({ ...action, text: action.text.slice(5) });
  if (/^[^/:]+:/.test(archive.text) && !invocation.hasOption("--force-local"))
    invocation.recordUnknown("shell:unknown.path", { path: archive.text });
  if (invocation.hasOption("-c -r -u -A")) {
    const members = [
      ...invocation.operands,
      ...invocation.getOptionValues("-T").map((list) => readFileList(invocation, list)),
    ];
    const paths = members.map((path) =>
      path.text.startsWith("/") || path.selection || !invocation.hasOption("-C")
        ? path
        : joinValues([directory, "/", path]),
    );
    createArchive(invocation, paths, archive, invocation.hasOption("--remove-files"));
  } else if (invocation.hasOption("--delete")) invocation.edit(archive);
  else if (invocation.hasOption("-x")) {
    invocation.read(archive);
    if (invocation.hasOption("-O")) printMembers(invocation, archive, invocation.operands);
    else if (
      invocation.operands.length > 0 &&
      !keepsExistingFiles(invocation) &&
      invocation.parsed.unknownOptions.length === 0
    )
      extractArchive(invocation, directory, invocation.hasOption("-P"), withWording(extracts, "extractsMembers"));
    else extractArchive(invocation, directory, invocation.hasOption("-P"));
  } else if (archive.text === "-") invocation.report(processesText);
  else invocation.list(archive);
}

function analyseZip(invocation: ProgramInvocation): void {
  const [archive, ...paths] = invocation.operands;
  if (archive && invocation.hasOption("-d")) invocation.edit(archive);
  else if (archive && invocation.hasOption("-sf")) invocation.list(archive);
  else
    createArchive(
      invocation,
      invocation.hasOption("-@") ? [readFileList(invocation, createLiteral("-"))] : paths,
      archive && addExtension(archive, "zip"),
      invocation.hasOption("-m"),
    );
}

function analyseUnzip(invocation: ProgramInvocation): void {
  const [archive = createLiteral("-"), ...members] = invocation.operands;
  invocation.read(archive);
  if (invocation.hasOption("-p -c")) printMembers(invocation, archive, members);
  else if (!invocation.hasOption("-l -t -v -Z -z"))
    extractArchive(invocation, invocation.getOptionValue("-d") ?? ".", invocation.hasOption("-:"));
}

function analyseSevenZip(invocation: ProgramInvocation): void {
  const [verb, archive = createLiteral("-"), ...paths] = invocation.operands;
  if (/^[au]$/.test(verb?.text ?? "")) {
    const format = invocation.program.endsWith("rar") ? "rar" : (invocation.getOptionValue("-t")?.text ?? "7z");
    const output = /^(?:7z|zip|tar|rar)$/.test(format) ? addExtension(archive, format) : archive;
    createArchive(invocation, paths, output, invocation.hasOption("-sdel"));
  } else if (/^[xe]$/.test(verb?.text ?? "")) {
    invocation.read(archive);
    if (invocation.hasOption("-so")) printMembers(invocation, archive, paths);
    else
      extractArchive(
        invocation,
        invocation.getOptionValue("-o") ?? (invocation.program.endsWith("rar") ? paths.at(-1) : undefined) ?? ".",
      );
  } else if (/^[ltv]$/.test(verb?.text ?? "")) invocation.list(archive);
  else invocation.edit(archive);
}

function analyseCpio(invocation: ProgramInvocation): void {
  const archive = invocation.getOptionValue("-F");
  if (invocation.hasOption("-t")) invocation.report(inspects);
  else if (invocation.hasOption("-i"))
    extractArchive(
      invocation,
      invocation.getOptionValue("-D") ?? ".",
      !invocation.hasOption("--no-absolute-filenames"),
    );
  else createArchive(invocation, [readFileList(invocation, createLiteral("-"))], archive, false);
  if (invocation.hasOption("-p"))
    extractArchive(invocation, invocation.operands[0] ?? ".", false, withWording(extracts, "copiesInto"));
}

function analysePatchProgram(invocation: ProgramInvocation): void {
  const [file, diff = invocation.getOptionValue("-i") ?? toValue("-")] = invocation.operands;
  const content = invocation.read(diff);
  const stripCount = Number(invocation.getOptionValue("-p")?.text ?? 0);
  const patchedPaths = content.known
    ? [...content.text.matchAll(/^\+\+\+ ([^\t\n]+)/gm)].map(([, path = ""]) =>
        path.split("/").slice(stripCount).join("/"),
      )
    : [];
  if (file && invocation.hasOption("-o")) invocation.read(file);
  else for (const path of file ? [file] : patchedPaths) invocation.edit(path);
  if (!file && patchedPaths.length === 0) invocation.edit(".");
}

export const archivePrograms: ProgramTable = {
  "tar gtar bsdtar": {
    options: `-c|--create -x|--extract|--get -t|--list -r|--append -u|--update -A|--concatenate -d|--diff|--compare --delete
      -f|--file= -C|--directory= -T|--files-from= -X|--exclude-from=use -z|--gzip|--gunzip -j|--bzip2 -J|--xz --zstd --lzma
      -v|--verbose -p|--preserve-permissions -k|--keep-old-files -h|--dereference -O|--to-stdout -P|--absolute-names
      -[aZmoSWiUlqyBs] -b= -g=overwrite -N|--newer= -K= -L= -V= -H|--format= --exclude= --include= --exclude-vcs --exclude-vcs-ignores
      --exclude-caches --strip-components|--strip= --transform|--xform= --wildcards --no-anchored --null --no-recursion
      --owner= --group= --mode= --mtime= --sort= --numeric-owner --no-same-owner --same-owner --no-same-permissions --overwrite
      --skip-old-files --one-file-system --one-top-level=? --totals --xattrs --no-xattrs --acls --warning= --force-local
      --ignore-failed-read --remove-files --checkpoint=? --checkpoint-action= -I|--use-compress-program=shell --to-command=shell
      --rsh-command=shell -F|--info-script=shell`,
    effects: analyseTar,
  },
  zip: {
    options:
      "-# -r|--recurse-paths -q|--quiet -[jyXufvDTeogkl@] -m|--move -d|--delete -sf -FS -TT|--unzip-command=shell -P|--password= -s= -x|--exclude=... -i|--include=...",
    effects: analyseZip,
  },
  unzip: { options: "-[ltvZzpcoqnjaCLuf1:] -d= -P= -O= -x=...", effects: analyseUnzip },
  "zipinfo lsar": { otherOptions: "switch", readOnly: true, operands: "list" },
  "7z 7za 7zz 7zr rar unrar": {
    options: "-[yr] -o=? -p=? -t=? -m=? -x=? -v=? -a=? -sdel -so",
    effects: analyseSevenZip,
  },
  ...compressorPrograms,
  cpio: {
    options: `-o|--create -i|--extract -p|--pass-through -t|--list -0|--null -d|--make-directories -[aAbBcflLmruvV] --quiet --verbose
      --preserve-modification-time --sparse --no-absolute-filenames -H|--format= -F|-O|-I|--file= -D= -R|--owner=`,
    effects: analyseCpio,
  },
  rpm2cpio: { operands: "read" },
  patch: {
    options: `-p|--strip= -i|--input= -d|--directory=cwd -o|--output=overwrite -r=overwrite -F|--fuzz= -R|--reverse -N|--forward
      -[bEflstuc] --batch --silent --verbose --binary --merge --no-backup-if-mismatch --dry-run|--check|-C`,
    dryRun: "--dry-run",
    effects: analysePatchProgram,
  },
};
