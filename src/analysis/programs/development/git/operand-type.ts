import type { Value } from "../../../model/value.ts";
import { hasFileExtension } from "../../../paths/names.ts";
import type { GitOperandType } from "../../../probes/git-operand.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import * as git from "./effects.ts";
import { isRelocated } from "./measurements.ts";

/** A branch name never starts with a dot or ends with a slash. */
const PATH_PATTERN =
  /^[.:/]|[*?]|\/$|^(?:src|lib|app|tests)(?:\/|$)|(?:^|\/)(?:\w+file|LICENSE|README|go\.(?:mod|sum))$/;
const BRANCH_PREFIX = /^(?:origin|upstream|feat(?:ure)?|(?:bug|hot)?fix|chore|release|dependabot|renovate|codex)\//;
const REVISION_SYNTAX = /^(?:-|@|(?:[A-Z]+_)?HEAD)$|^(?:HEAD|@)[~^]+$|^[\w/-]+[~^]\d+$/;
const USUAL_REVISION = /^(?:main|master|trunk|develop|[\da-f]{7,64}|v?\d+(?:\.\d+)+)$|\w[~^]|@\{/;

/** Whether the first operand of `checkout` or `reset` is a revision or a path; `undefined` if it may be either. */
export function getOperandType(invocation: ProgramInvocation, operand: Value): GitOperandType | undefined {
  const { text, known, glob, selection } = operand;
  if (glob || selection) return "path";
  if (REVISION_SYNTAX.test(text)) return "revision";
  const hasBranchPrefix = BRANCH_PREFIX.test(text);
  if (!hasBranchPrefix && (PATH_PATTERN.test(text) || hasFileExtension(text))) return "path";
  const { cwd, changes } = invocation;
  const canProbe = known && cwd.known && !isRelocated(invocation);
  const probedType = canProbe ? invocation.queryProbes("gitOperand", { path: cwd.text, operand: text }) : undefined;
  // The probes see neither a branch that an earlier step deletes nor a file that it writes.
  const isCurrent =
    !changes.hasAnyKey([git.deletesRef.key, git.dropsBranch.key]) && !invocation.getWrittenContent(operand);
  if (probedType === "path" || (probedType && isCurrent)) return probedType;
  if (known && invocation.getWrittenContent(operand)) return "path";
  return hasBranchPrefix || USUAL_REVISION.test(text) ? "revision" : undefined;
}
