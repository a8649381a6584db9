import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import { getGlobOptions } from "../languages/shell/options.ts";
import type { Effect } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import type { Frame } from "../runtime/frame.ts";
import { locatePath } from "./locate.ts";
import { findBuildDirectory, isRegenerableFile } from "./names.ts";
import type { PathOperation, PathOptions } from "./rate.ts";
import { getBaseName, toAbsolutePath } from "./resolve.ts";

const DESTRUCTIVE_EFFECT_KEY = /^files:(?:delete|deleteTree|deleteBuild|overwrite)$/;

/** Whether the probes found a file there that git can't restore and nothing regenerates. */
export function isUnrecoverableLoss(
  frame: Frame,
  operation: PathOperation,
  rawPath: Value,
  options: PathOptions,
): boolean {
  const { files, evidence, surroundings } = frame;
  const { transfer } = options;
  const path = toAbsolutePath(frame, rawPath);
  if (frame.executionHost || !path.known || options.filtered || !path.text.startsWith("/")) return false;
  const isReplaced = operation === "overwrite";
  if (isReplaced && (files.changes.isPreserved(path.text) || (options.derived && files.wasRead(path.text, 0))))
    return false;
  const { workspace } = surroundings;
  const build = isWithin(path.text, workspace) ? findBuildDirectory(posix.relative(workspace, path.text)) : undefined;
  if (build?.isCertain || isRegenerableFile(getBaseName(path.text).toLowerCase())) return false;
  const buildDirectory = build && posix.join(workspace, build.directory);
  const source = transfer && toAbsolutePath(frame, transfer.source);
  if (transfer && source?.known) {
    const destination = toAbsolutePath(frame, transfer.destination).text;
    const glob = source.glob ? getGlobOptions(frame) : undefined;
    const { exact } = transfer;
    return (
      evidence.query("transferLoss", { path: destination, source: source.text, glob, exact, buildDirectory }) !==
      undefined
    );
  }
  const parameters = {
    path: path.text,
    glob: path.glob ? getGlobOptions(frame) : undefined,
    followsLink: isReplaced || /\/\.?$/.test(rawPath.text),
    recursive: !isReplaced && options.recursive === true,
    buildDirectory,
  };
  return evidence.query("loss", parameters) !== undefined;
}

/** Raises a routine deletion or overwrite in the workspace to high if it destroys the only copy of a file. */
export function rateLoss(
  frame: Frame,
  operation: PathOperation,
  path: Value,
  options: PathOptions,
  effect: Effect,
): Effect {
  if (effect.risk !== "medium" || !DESTRUCTIVE_EFFECT_KEY.test(effect.key)) return effect;
  if (
    locatePath(frame, toAbsolutePath(frame, path)).pathCategory !== "workspace" ||
    !isUnrecoverableLoss(frame, operation, path, options)
  )
    return effect;
  const key = effect.key !== "files:deleteBuild" ? effect.key : options.recursive ? "files:deleteTree" : "files:delete";
  return { ...effect, key, risk: "high", reason: "files:why.unrecoverable" };
}
