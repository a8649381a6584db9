import { posix } from "node:path";
import type { ReadScope } from "../../model/read-scope.ts";
import { createLiteral, createToken, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { recordMove } from "../../paths/losses.ts";
import { reportMove } from "../../paths/move.ts";
import { hasFileExtension } from "../../paths/names.ts";
import type { PathOptions } from "../../paths/rate.ts";
import { getBaseName, toAbsolutePath } from "../../paths/resolve.ts";
import { recordPathTarget } from "../../recovery/record.ts";
import type { Context } from "../../runtime/context.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { mayReplaceExisting } from "./existing-output.ts";
import { createDirectories, mayDecline } from "./files.ts";
import { isPermissiveMode } from "./permissions.ts";

/** The path that `source` is copied to: inside `destination` if that is known to be a directory, else `destination`. */
export function resolveCopyTarget(context: Context, source: Value, destination: Value, isDirectory: boolean): Value {
  const { isWholeCategory: whole, name } = context.locate(destination);
  const isKnownDirectory =
    /(?:^|\/)\.{0,2}$/.test(destination.text) ||
    (whole && !destination.text.startsWith("/dev/")) ||
    /^(?:\.ssh|hooks|s?bin|launchagents|autostart)$|\.d$/.test(name) ||
    context.hasCreatedDirectory(toAbsolutePath(context.frame, destination).text);
  // In a loop, a wildcard stands for one file, and an unknown destination is usually computed from its name.
  const isComputedName = context.frame.isRepeated && (destination.glob || /^(?:\$\(|`)/.test(destination.text));
  const hasSeveralSources = source.glob && !hasFileExtension(name) && !isComputedName;
  if (
    destination.selection ||
    destination.text === "/dev/null" ||
    !(isDirectory || isKnownDirectory || hasSeveralSources)
  )
    return destination;
  const file = source.known || source.isPlainToken ? { ...source, text: getBaseName(source.text) } : createToken("…");
  return { ...joinValues([destination, destination.text.endsWith("/") ? "" : "/", file]), taint: undefined };
}

/** The target of a copy that keeps the directories of `source`, after rsync's `/./` marker if there is one. */
export function getRelativeTarget(source: Value, destination: Value): Value {
  const isNamed = (source.known || source.isPlainToken) && !source.text.includes("..");
  const relativePath = isNamed ? { ...source, text: source.text.replace(/^.*?\/\.\//, "") } : createToken("…");
  return { ...joinValues([destination, "/", relativePath]), taint: undefined };
}

const SINGLE_LINE_SUBSTITUTION = /\| ?(?:head|tail) -(?:n ?)?1[`)]$/;

function listTransfers(
  invocation: ProgramInvocation,
): [source: Value, target: Value, transfer: PathOptions["transfer"]][] {
  const directory = invocation.getOptionValue("-t");
  const sources =
    directory || invocation.operands.length === 1 ? invocation.operands : invocation.operands.slice(0, -1);
  const last = invocation.operands.at(-1);
  // `mv` and `cp` need two operands, so a sole unknown one stands for both, as in `xargs -n2 mv`.
  const isPair = /^g?(?:mv|cp)$/.test(invocation.program) && last?.known === false && !last.selection;
  const destination = directory ?? (invocation.operands.length > 1 || isPair ? last : undefined) ?? createLiteral(".");
  // Without `-f`, only the first of several links could take the name `destination`.
  const linksSeveral =
    invocation.program === "ln" &&
    !invocation.hasOption("-f") &&
    destination.known &&
    sources[0]?.selection !== undefined &&
    !SINGLE_LINE_SUBSTITUTION.test(sources[0].text);
  const isDirectory =
    directory !== undefined || sources.length > 1 || (linksSeveral && !hasFileExtension(destination.text));
  const keepsParents = invocation.hasOption("--parents") && !destination.selection;
  return sources.map((source) => {
    const target = invocation.hasOption("-T")
      ? destination
      : keepsParents && !source.text.includes("..")
        ? getRelativeTarget(source, destination)
        : resolveCopyTarget(invocation, source, destination, isDirectory);
    const preservedPath =
      invocation.program.endsWith("cp") || invocation.program.endsWith("mv")
        ? toAbsolutePath(invocation.frame, source).text
        : undefined;
    invocation.recordTransfer(toAbsolutePath(invocation.frame, target).text, preservedPath);
    return [
      source,
      target,
      { source, destination, exact: invocation.hasOption("-T") || /(?:^|\/)\.$/.test(source.text) },
    ];
  });
}

/** The content of `source`. Copying it to a `target` that is also classified as secret does not count as a read. */
export function readCopiedContent(
  invocation: ProgramInvocation,
  source: Value,
  target: Value,
  recursive: boolean,
  scope?: ReadScope,
): Value {
  const { isSecret: secret, pathCategory } = invocation.locate(target);
  if (!secret || pathCategory === "temp" || pathCategory === "outside")
    return invocation.read(source, { recursive, scope });
  invocation.use(source);
  return invocation.getWrittenContent(source) ?? createUnknownValue(source.text);
}

/** A `destination` that was not resolved to a file in a directory may be either. */
export function getCopyWording(target: Value, destination: Value | undefined): PathOptions["wording"] {
  return target === destination && !target.selection && !hasFileExtension(target.text) ? "copiesTo" : undefined;
}

/** The wording for the options that change what happens to an existing `target`. */
function getReplacementWording(invocation: ProgramInvocation, target: Value): PathOptions["wording"] {
  const backupMethod = invocation.getOptionValue("--backup")?.text ?? "";
  if (invocation.hasOption("-b --backup") && /^(?:numbered|t|existing|nil|simple|)$/.test(backupMethod))
    return "copiesWithBackup";
  if (invocation.hasOption("-i") && !invocation.hasOption("-f")) return "copiesAfterPrompt";
  if (
    invocation.hasOption("--symbolic-link --link") &&
    !invocation.hasOption("--remove-destination") &&
    !mayReplaceExisting(invocation, "-f")
  )
    return "writesUnlessExists";
  if (invocation.program !== "install" && invocation.hasOption("-u")) return "copiesNewer";
  // A directory is merged into an existing one.
  const mayBeDirectory =
    !target.selection && !target.glob && !target.text.endsWith("…") && !hasFileExtension(target.text);
  return invocation.hasOption("--recursive --archive") && mayBeDirectory ? "copiesTo" : undefined;
}

function writeTarget(
  invocation: ProgramInvocation,
  target: Value,
  content: Value,
  transfer: PathOptions["transfer"],
): void {
  const copyWording = getCopyWording(target, transfer?.destination);
  if (target.text === "/dev/stdout") invocation.print(content);
  // The letter may be part of an option that is not known.
  else if (invocation.hasOption("-n") && invocation.parsed.unknownOptions.length === 0)
    invocation.create(target, content, { wording: copyWording && "copiesWithoutReplacing" });
  else {
    const wording = getReplacementWording(invocation, target) ?? copyWording;
    const condition = wording === "copiesAfterPrompt" && mayDecline(invocation) ? "replacementConfirmed" : undefined;
    invocation.recordWithCondition(condition, () => invocation.overwrite(target, content, { transfer, wording }));
  }
}

function analyseCopy(invocation: ProgramInvocation): void {
  const scope = { followsLinks: invocation.hasOption("--dereference") };
  for (const [source, target, transfer] of listTransfers(invocation)) {
    writeTarget(
      invocation,
      target,
      readCopiedContent(invocation, source, target, invocation.hasOption("-r -a"), scope),
      transfer,
    );
    if (invocation.hasOption("--link --symbolic-link")) recordLinkTarget(invocation, source, target);
  }
}

function analyseMove(invocation: ProgramInvocation): void {
  for (const [source, target, transfer] of listTransfers(invocation)) {
    if (target.text === "/dev/null") invocation.delete(source, { recursive: true, partial: true });
    else reportMove(invocation, source, target);
    recordMove(invocation.frame, source, target);
    if (invocation.locate(source).pathCategory === "unknown" && !source.selection)
      invocation.recordUnknown("shell:unknown.path", { path: invocation.resolve(source).text });
    if (invocation.hasOption("-n"))
      recordPathTarget(invocation.frame, "files:move", "create", source, { recursive: true });
    const secrets = invocation.locate(source).isSecret ? { secrets: [invocation.resolve(source).text] } : undefined;
    writeTarget(
      invocation,
      target,
      invocation.getWrittenContent(source) ?? createUnknownValue(source.text, secrets),
      transfer && { ...transfer, isMove: true },
    );
  }
}

/** Records the link, so that later accesses to `target` resolve to `source`. */
function recordLinkTarget(invocation: ProgramInvocation, source: Value, target: Value): void {
  const linkTarget =
    invocation.hasOption("-s") && !source.text.startsWith("/")
      ? joinValues([posix.dirname(target.text), "/", source])
      : source;
  const secrets = invocation.locate(linkTarget).isSecret
    ? { secrets: [invocation.resolve(linkTarget).text] }
    : undefined;
  invocation.recordContent(
    target,
    invocation.getWrittenContent(linkTarget) ?? createUnknownValue(source.text, secrets),
  );
  if (source.known && !target.glob)
    invocation.recordLink(
      toAbsolutePath(invocation.frame, target).text,
      toAbsolutePath(invocation.frame, linkTarget).text,
    );
}

function analyseLink(invocation: ProgramInvocation): void {
  for (const [source, target] of listTransfers(invocation)) {
    if (invocation.hasOption("-f")) invocation.overwrite(target);
    else invocation.create(target, createUnknownValue(source.text));
    recordLinkTarget(invocation, source, target);
  }
}

function analyseInstall(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-d")) createDirectories(invocation);
  else analyseCopy(invocation);
  if (isPermissiveMode(invocation.getOptionValue("-m")?.text ?? ""))
    invocation.chmod(invocation.operands.at(-1) ?? ".", { opens: true });
}

const COPY_OPTIONS = `-f|--force -i|--interactive -n|--no-clobber -v|--verbose -u --update=? -b --backup=? -S|--suffix=
  -t|--target-directory= -T|--no-target-directory --strip-trailing-slashes -Z`;

export const copyPrograms: ProgramTable = {
  "cp gcp ditto": {
    options: `${COPY_OPTIONS} -r|-R|--recursive -a|--archive -[dHpxcX] -l|--link -s|--symbolic-link -L|--dereference
      -P|--no-dereference --preserve=? --no-preserve= --parents --reflink=? --sparse= --remove-destination --attributes-only`,
    effects: analyseCopy,
  },
  "mv gmv": { options: COPY_OPTIONS, effects: analyseMove },
  "ln link": { options: `${COPY_OPTIONS} -s|--symbolic -r|--relative -[dFLPh] --no-dereference`, effects: analyseLink },
  install: {
    options: `${COPY_OPTIONS} -[cCDps] -d|--directory -m|--mode= -o|--owner= -g|--group=`,
    effects: analyseInstall,
  },
};
