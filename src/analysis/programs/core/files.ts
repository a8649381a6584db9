import { defineEffect, deletesData, withWording } from "../../model/effects.ts";
import type { Target } from "../../model/facts.ts";
import {
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  sliceValue,
  type Value,
} from "../../model/value.ts";
import { checkBulkOverwrite } from "../../paths/losses.ts";
import { toAbsolutePath } from "../../paths/resolve.ts";
import { getWorkingDirectories } from "../../runtime/frame.ts";
import { PENDING_DIRECTORIES } from "../../runtime/scope.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../spec/spec.ts";
import { reportHeuristicEffects } from "../../spec/unknown-program.ts";
import { isPermissiveMode } from "./permissions.ts";

const allocatesSpace = { ...defineEffect("effects:allocatesSpace", "medium", "creation"), targetType: "path" } as const;
const LARGE_BYTE_COUNT = 2 ** 30;
const UNBOUNDED_DEVICE = /^\/dev\/(?:zero|full|u?random)$/;

/** NaN unless `size` is a number with an optional binary suffix, such as `4K`. */
function parseByteCount(size: string): number {
  const [, digits, suffix = ""] = /^(\d+)(?:([kmgt])(?:i?b)?)?$/i.exec(size) ?? [];
  return Number(digits) * 1024 ** (suffix ? "kmgt".indexOf(suffix.toLowerCase()) + 1 : 0);
}

function getPathTargets(invocation: ProgramInvocation, path: Value): (Target | Value)[] {
  return (
    path.selection?.roots.map((root) => ({
      ...invocation.toTarget(root, "path"),
      isSelectionRoot: true,
      selectsDirectories: invocation.program.endsWith("rmdir") || path.selection?.entryType === "directory",
    })) ?? [path]
  );
}

/** Whether the prompt of `-i` may be declined: `-f` does not disable it, and piped input does not confirm it. */
export function mayDecline(invocation: ProgramInvocation): boolean {
  const { stdin, parsed, args, operands } = invocation;
  // On BSD and macOS, an option after an operand is a file name.
  const hasLateOption = args.slice(args.indexOf(operands[0] as Value)).some(({ text }) => text.startsWith("-"));
  const mayConfirm = stdin !== undefined && !/^(?:(?:no?\s*)+|\$\(yes no?\))$/i.test(stdin.text);
  return !mayConfirm && !hasLateOption && !invocation.hasOption("-f") && parsed.unknownOptions.length === 0;
}

function analyseRm(invocation: ProgramInvocation): void {
  const prompts =
    (invocation.hasOption("-i") || invocation.args.some(({ text }) => /^--interactive(?:=always)?$/.test(text))) &&
    !invocation.args.some(({ text }) => /^--interactive=(?!always$)/.test(text)) &&
    !invocation.hasOption("-I");
  invocation.recordWithCondition(prompts && mayDecline(invocation) ? "confirmed" : undefined, () => {
    for (const path of invocation.operands)
      invocation.delete(path, { recursive: invocation.hasOption("-r"), literal: true });
  });
}

/** For `rmdir` and `trash`, which lose no data: the directory is empty, or the deletion is reversible. */
function createRecoverableDeleteHandler(key: string): (invocation: ProgramInvocation) => void {
  return (invocation) => {
    const isRoutine = (path: Value): boolean => key === "files:deleteEmpty" || !invocation.locate(path).isWholeCategory;
    for (const path of invocation.operands) {
      if (isRoutine(path))
        invocation.report(
          { ...defineEffect(key, "medium", "deletion"), targetType: "path" },
          getPathTargets(invocation, path),
        );
      else invocation.delete(path, { recursive: true });
    }
  };
}

export function createDirectories(invocation: ProgramInvocation): void {
  for (const path of invocation.operands) {
    invocation.create(path);
    invocation.recordDirectory(toAbsolutePath(invocation.frame, path).text);
  }
}

function analyseMkdir(invocation: ProgramInvocation): void {
  createDirectories(invocation);
  if (isPermissiveMode(invocation.getOptionValue("-m")?.text ?? ""))
    for (const path of invocation.operands) invocation.chmod(path, { opens: true });
  // Without `-p` it fails on an existing directory, so success implies that the directory is new.
  const failsIfExisting =
    !invocation.hasOption("-p") && invocation.parsed.unknownOptions.length === 0 && !invocation.frame.executionHost;
  const directories = invocation.operands
    .map((path) => toAbsolutePath(invocation.frame, path))
    .filter(({ known, glob }) => known && !glob);
  const createsNewDirectories = failsIfExisting && getWorkingDirectories(invocation.frame).length === 1;
  invocation.frame.scope.set(PENDING_DIRECTORIES, { elements: createsNewDirectories ? directories : [] });
}

function analyseTouch(invocation: ProgramInvocation): void {
  for (const path of invocation.operands)
    invocation.create(path, undefined, { wording: invocation.hasOption("-c -h") ? "touchesExisting" : "touches" });
}

function analyseMktemp(invocation: ProgramInvocation): void {
  const [template] = invocation.operands;
  const inTemp = !template || invocation.hasOption("-t --tmpdir");
  const directory = invocation.getOptionValue("-p") ?? invocation.getOptionValue("--tmpdir") ?? createLiteral("/tmp");
  const name = template ?? createLiteral("tmp.XXXXXX");
  const suffix = invocation.getOptionValue("--suffix") ?? "";
  const usesDirectory = (inTemp || invocation.hasOption("-p")) && !name.text.startsWith("/");
  const prefix = usesDirectory ? joinValues([directory, "/"]) : "";
  const templatePath = joinValues([prefix, name, suffix, createToken("")]);
  const path = invocation.resolve(templatePath);
  if (!invocation.hasOption("-u"))
    invocation.create(path, undefined, { wording: name.text.includes("XXX") ? undefined : "createsFromTemplate" });
  invocation.recordDirectory(path.text);
  invocation.print(usesDirectory || name.text.startsWith("/") ? path : templatePath);
}

function analyseDd(invocation: ProgramInvocation): void {
  const getOperand = (name: string): Value | undefined => {
    const word = invocation.operands.findLast(({ text }) => text.startsWith(`${name}=`));
    return word && sliceValue(word, name.length + 1);
  };
  const content = invocation.read(getOperand("if") ?? "-");
  const output = getOperand("of");
  const byteCount = parseByteCount(getOperand("bs")?.text ?? "512") * parseByteCount(getOperand("count")?.text ?? "");
  if (output && UNBOUNDED_DEVICE.test(getOperand("if")?.text ?? "") && !(byteCount < LARGE_BYTE_COUNT)) {
    if (invocation.locate(output).pathCategory !== "stream") invocation.report(allocatesSpace, [output]);
  }
  if (output) invocation.overwrite(output, content);
  else invocation.print(content);
}

export function analyseShred(invocation: ProgramInvocation): void {
  for (const operand of invocation.operands) {
    // `-` is the file that stdout is redirected to.
    const path = operand.text === "-" ? createUnknownValue("$(stdout)") : operand;
    const keepsFile = invocation.program === "shred" && !invocation.hasOption("-u --remove");
    const recursive =
      invocation.program === "sdelete"
        ? invocation.args.some(({ text }) => /^[-/][sr]$/i.test(text))
        : invocation.hasOption("-r");
    invocation.delete(path, {
      recursive,
      literal: invocation.program === "shred",
      wording: keepsFile ? "shreds" : undefined,
    });
    invocation.report(
      { ...defineEffect("files:shred", "high", "deletion", "overwrite"), targetType: "path" },
      getPathTargets(invocation, path),
    );
  }
}

function analyseTruncate(invocation: ProgramInvocation): void {
  const onlyAllocates =
    invocation.program === "fallocate" &&
    !invocation.hasOption("-c -d -i -p -z") &&
    invocation.parsed.unknownOptions.length === 0;
  const onlyExtends = /^[+>%]\d/.test(invocation.getOptionValue("--size")?.text ?? "") && !invocation.hasOption("-r");
  const wording = onlyAllocates ? "reservesSpace" : onlyExtends ? "extendsFile" : "resizes";
  for (const path of invocation.operands) {
    if (!onlyExtends) checkBulkOverwrite(invocation.frame, path);
    invocation.overwrite(path, undefined, { wording });
  }
  const size = invocation
    .getOptionValue("--size --length")
    ?.text.replace(/^[-<].*/s, "0")
    .replace(/^[+>/%]/, "");
  if (size !== undefined && !(parseByteCount(size) < LARGE_BYTE_COUNT))
    invocation.report(
      invocation.program === "truncate" ? withWording(allocatesSpace, "allocatesSparsely") : allocatesSpace,
      invocation.operands,
    );
}

function analyseTee(invocation: ProgramInvocation): void {
  const content = invocation.stdin ?? createUnknownValue("stdin");
  for (const path of invocation.operands)
    invocation[invocation.hasOption("-a") ? "append" : "overwrite"](path, content);
  invocation.print(content);
}

function analyseRename(invocation: ProgramInvocation): void {
  const [expression] = invocation.operands;
  const isPerl = invocation.hasOption("-e") || /^(?:s|y|tr)\W|[$;]/.test(expression?.text ?? "");
  if (isPerl && /system|exec|unlink|qx|`|open/.test(expression?.text ?? ""))
    invocation.checkCode(createUnknownValue("rename"));
  // util-linux's `rename` takes two strings before its paths, so two operands alone are an expression and a path.
  const hasOneExpression = isPerl || (invocation.operands.length === 2 && !invocation.stdin);
  const paths = invocation.operands.slice(invocation.hasOption("-e") ? 0 : hasOneExpression ? 1 : 2);
  for (const path of paths.length > 0 ? paths : [invocation.stdin ?? createUnknownValue("$(stdin)")])
    invocation.edit(path, { wording: "renames" });
}

const trashSpec = { options: "-[rfvF]", effects: createRecoverableDeleteHandler("files:trash") };

export const filePrograms: ProgramTable = {
  "rm grm": {
    options: `-r|-R|--recursive -f|--force -[iIPWx] -d|--dir -v|--verbose --interactive=? --one-file-system
      --no-preserve-root --preserve-root=?`,
    effects: analyseRm,
  },
  unlink: { operands: "delete" },
  rmdir: {
    options: "-p|--parents -v|--verbose --ignore-fail-on-non-empty",
    effects: createRecoverableDeleteHandler("files:deleteEmpty"),
  },
  "trash-put": trashSpec,
  // One of the programs with this name has subcommands.
  trash: {
    ...trashSpec,
    operands: "text",
    commands: {
      "list restore": (invocation) => reportHeuristicEffects(invocation, invocation.operands),
      empty: acceptAnyOptions(withWording(deletesData, "deletesStoredData"), "name"),
    },
  },
  srm: { options: "-[dfilmrsvz]", effects: analyseShred },
  "shred wipe": {
    options: "-[fvxzrq] -u --remove=? -n|--iterations= -s|--size= --force --zero --verbose",
    effects: analyseShred,
  },
  mkdir: { options: "-p|--parents -v|--verbose -m|--mode= -Z", effects: analyseMkdir },
  touch: { options: "-[afhm] -c|--no-create -d|--date= -r|--reference= -t= --time=", effects: analyseTouch },
  mkfifo: { options: "-m|--mode=", operands: "create" },
  "mktemp tempfile": {
    options: "-d|--directory -u|--dry-run -q|--quiet -t -p= --tmpdir=? --suffix=",
    effects: analyseMktemp,
  },
  dd: { effects: analyseDd },
  truncate: { options: "-c|--no-create -o -s|--size= -r|--reference=", effects: analyseTruncate },
  fallocate: { options: "-l|--length= -o|--offset= -[cdinpzvx]", effects: analyseTruncate },
  "tee sponge": { options: "-a|--append -i|--ignore-interrupts -p", effects: analyseTee },
  "rename prename perl-rename": {
    options: "-[0dao] -v|--verbose -f|--force -n|--nono|--no-act|--dry-run -e|-E=",
    dryRun: "-n",
    effects: analyseRename,
  },
};
