import { getGlobOptions } from "../languages/shell/options.ts";
import type { PathOperand, RecoveryTarget } from "../model/recovery.ts";
import type { Value } from "../model/value.ts";
import { followSimulatedLinks } from "../paths/links.ts";
import type { PathOperation, PathOptions } from "../paths/rate.ts";
import { toAbsolutePath } from "../paths/resolve.ts";
import { type Frame, getWorkingDirectories } from "../runtime/frame.ts";

const TARGET_TYPES: Partial<Record<PathOperation, "delete" | "overwrite" | "modify">> = {
  delete: "delete",
  overwrite: "overwrite",
  edit: "overwrite",
  append: "modify",
  create: "modify",
};

export function recordRecoveryTarget({ executionHost, findings }: Frame, target: RecoveryTarget): void {
  if (!executionHost) findings.recovery.addTarget(target);
}

function toOperand(frame: Frame, rawPath: Value, followsLink: boolean): PathOperand | undefined {
  const { text, known, glob } = toAbsolutePath(frame, rawPath);
  if (!known || rawPath.selection || !text.startsWith("/")) return undefined;
  const linkedPath = followSimulatedLinks(frame, text, followsLink);
  const [cwd] = getWorkingDirectories(frame);
  const unnormalised = rawPath.text.startsWith("/") ? rawPath.text : `${cwd?.text}/${rawPath.text}`;
  const written = linkedPath ?? (/(?:^|\/)\.\.(?:\/|$)/.test(rawPath.text) ? unnormalised : text);
  const suffix = glob && rawPath.text.endsWith("/") && !written.endsWith("/") ? "/" : "";
  return { path: text, written: written + suffix, glob: glob ? getGlobOptions(frame) : undefined };
}

/** Records the path that a finding with this `key` changes. */
export function recordPathTarget(
  frame: Frame,
  key: string,
  operation: PathOperation,
  rawPath: Value,
  { transfer, recursive = false, names = [], filtered, partial, mirrored }: PathOptions,
): void {
  const type = TARGET_TYPES[operation];
  if (!type) return;
  const followsLink = type !== "delete" || /\/\.?$/.test(rawPath.text);
  const source = transfer && toOperand(frame, transfer.source, false);
  const destination = transfer && toOperand(frame, transfer.destination, true);
  if (source && destination) {
    const isMove = transfer.isMove === true;
    const isParent = transfer.exact ? false : rawPath.text !== transfer.destination.text || undefined;
    recordRecoveryTarget(frame, { key, type: "transfer", source, destination, isParent, isMove });
    return;
  }
  const operand = toOperand(frame, rawPath, followsLink);
  const isPartial = filtered || partial || mirrored || names.length > 0;
  if (operand)
    recordRecoveryTarget(frame, {
      key,
      type,
      ...operand,
      followsLink,
      recursive,
      names: isPartial ? names : undefined,
    });
  else if (type !== "modify") recordRecoveryTarget(frame, { key, type: "unknown" });
}
