import { defineEffect, type Effect, withWording } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import type { Frame } from "../runtime/frame.ts";
import { recordEffect } from "../runtime/record.ts";
import { locatePath } from "./locate.ts";
import { isDisposableFile } from "./names.ts";
import { getBaseName, toAbsolutePath, toPathTarget } from "./resolve.ts";

/** Data loss that results from a combination of steps, or from the number of files that a word matches. */
const emptiesInput = defineEffect("files:emptiesInput", "high", "overwrite");
const overwritesMany = defineEffect("files:wipesMany", "high", "overwrite");

function reportUnlessDisposable(frame: Frame, effect: Effect, path: Value): void {
  const absolutePath = toAbsolutePath(frame, path);
  const { pathCategory, isBuildOutput, name } = locatePath(frame, absolutePath);
  const isDisposable = pathCategory === "temp" || pathCategory === "stream" || isBuildOutput || isDisposableFile(name);
  if (!isDisposable && frame.executionHost?.type !== "disposable")
    recordEffect(frame, effect, [toPathTarget(absolutePath)]);
}

/** `sort f > f`: the shell empties the file before it is read. `since` is a `files.readCount`. */
export function checkEmptiedInput(frame: Frame, path: Value, since: number): void {
  if (frame.files.wasRead(toAbsolutePath(frame, path).text, since)) reportUnlessDisposable(frame, emptiesInput, path);
}

/** Reports a write that is independent of the old content, if `path` may match all files of a type. */
export function checkBulkOverwrite(frame: Frame, path: Value): void {
  const { selection } = path;
  if (!selection && !path.glob) return;
  const names = selection?.names ?? [getBaseName(path.text)];
  const isBroad = (name: string): boolean => /^\*+(?:\.[\w*]+)?$/.test(name) && !isDisposableFile(name);
  if (names.length > 0 && !names.some(isBroad)) return;
  const effect = selection?.isDerived
    ? { ...withWording(overwritesMany, "overwritesDerived"), reason: "files:moveOntoOne.reason" }
    : overwritesMany;
  for (const root of selection?.roots ?? [path]) reportUnlessDisposable(frame, effect, root);
}

const MAX_DIRECTORY_DEPTH = 32;

function appendToList<Element>(lists: Map<string, Element[]>, key: string, item: Element): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}

export function recordMove(frame: Frame, source: Value, target: Value): void {
  if (frame.executionHost) return;
  const { moved, movedBelow } = frame.files;
  const sourcePath = toAbsolutePath(frame, source);
  const origins = moved.get(sourcePath.text) ?? [sourcePath];
  moved.delete(sourcePath.text);
  const targetPath = toAbsolutePath(frame, target.selection?.roots[0] ?? target).text;
  frame.budget.consume("words", origins.length);
  for (const origin of origins) appendToList(moved, targetPath, origin);
  const names = targetPath.split("/", MAX_DIRECTORY_DEPTH);
  for (let count = 1; count < names.length; count++)
    appendToList(movedBelow, names.slice(0, count).join("/"), targetPath);
}

/** Removes and returns the original paths of the files moved to `path` or below it, which deleting `path` destroys. */
export function takeMovedSources(frame: Frame, path: Value): Value[] {
  const { moved, movedBelow } = frame.files;
  if (moved.size === 0 || frame.executionHost) return [];
  const directory = toAbsolutePath(frame, path).text.replace(/\/\*$/, "");
  const targets = [directory, ...(movedBelow.get(directory) ?? [])];
  movedBelow.delete(directory);
  return targets.flatMap((target) => {
    const origins = moved.get(target) ?? [];
    moved.delete(target);
    return origins;
  });
}
