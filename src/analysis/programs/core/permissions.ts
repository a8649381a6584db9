import type { Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";

function hasClause(mode: string, pattern: RegExp): boolean {
  return mode.split(",").some((clause) => pattern.test(clause.slice(0, 20)));
}

function isWorldWritableMode(mode: string): boolean {
  return /^[0-7]{2,3}[2367]$/.test(mode) || hasClause(mode, /^[ugo]*[ao][ugoa]*[+=][rxXt]*w/);
}

function isSetIdMode(mode: string): boolean {
  return /^[2-7][0-7]{3}$/.test(mode) || hasClause(mode, /[+=][rwxXt]*s/);
}

export function isPermissiveMode(mode: string): boolean {
  return isWorldWritableMode(mode) || isSetIdMode(mode);
}

function analyseChmod(invocation: ProgramInvocation): void {
  // A mode such as `-x` looks like an option.
  const hasMode = !invocation.hasOption("--reference -r -w -x -X -s -t");
  const mode = hasMode ? (invocation.operands[0]?.text ?? "") : "";
  const isWorldReadable = /^[0-7]{2,3}[4-7]$|^(?:go|[ao])?\+r/.test(mode);
  // A directory without `r` or `x` is inaccessible.
  const removesAccess =
    invocation.hasOption("-r -x") ||
    (/^0?[0-46][0-7]{2}$|^0{1,2}$|(?:^|,)(?:[ugoa]*[ua][ugoa]*)?(?:-w?[rx]|=[rw]*(?:,|$))/.test(mode.slice(0, 40)) &&
      !/\+[rw]*X/.test(mode));
  for (const path of invocation.operands.slice(hasMode ? 1 : 0)) {
    invocation.chmod(path, {
      recursive: invocation.hasOption("-R"),
      locks: removesAccess && invocation.hasOption("-R"),
      opens: isPermissiveMode(mode) || (isWorldReadable && invocation.locate(path).isSecret),
      setsId: isSetIdMode(mode) && !isWorldWritableMode(mode),
    });
  }
}

function changePermissions(invocation: ProgramInvocation, path: Value): void {
  const recursive = invocation.hasOption("-R");
  const fileWording = invocation.program === "chcon" ? "changesSecurityLabel" : "changesAttributes";
  const wording = recursive ? "changesTreeAttributes" : fileWording;
  invocation.chmod(path, {
    recursive,
    wording: /^ch(?:attr|flags|con)$/.test(invocation.program) ? wording : undefined,
  });
}

function analyseChown(invocation: ProgramInvocation): void {
  // A command's output as the sole operand stands for the owner and the paths, as in `xargs chgrp`.
  const isList = invocation.operands.length === 1 && invocation.operands[0]?.text.startsWith("$(");
  for (const path of invocation.operands.slice(isList || invocation.hasOption("--reference -u -r -t -l") ? 0 : 1))
    changePermissions(invocation, path);
}

function analyseAclChange(invocation: ProgramInvocation): void {
  for (const path of invocation.operands) if (!/^[+=]/.test(path.text)) changePermissions(invocation, path);
}

const COMMON_OPTIONS = `-R|--recursive -[HLP] -c|--changes -f|--silent|--quiet -v|--verbose -h|--no-dereference --reference=
  --preserve-root --no-preserve-root`;

export const permissionPrograms: ProgramTable = {
  chmod: { options: `${COMMON_OPTIONS} -[rwxXst]`, effects: analyseChmod },
  chcon: { options: `${COMMON_OPTIONS} -u= -r= -t= -l=`, effects: analyseChown },
  "chown chgrp": { options: `${COMMON_OPTIONS} --from= --dereference`, effects: analyseChown },
  chflags: { options: COMMON_OPTIONS, effects: analyseChown },
  "setfacl chattr": {
    options: "-R|--recursive -[bkdnLPVfia] -m|--modify= -x|--remove= --set= -M=read",
    effects: analyseAclChange,
  },
};
