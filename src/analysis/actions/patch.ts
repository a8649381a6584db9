import type { FileChange } from "../model/action.ts";
import { defineEffect, type Effect } from "../model/effects.ts";
import { createUnknownValue } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";

const moves: Effect = { ...defineEffect("actions:moves", "medium", "overwrite"), targetType: "path" };

/** A patch that "adds" a file also replaces one that is already there. */
function reportAddedFile(context: Context, path: string): void {
  const { pathCategory } = context.locate(path);
  const absolutePath = context.resolve(path).text;
  const { missing } = context.frame.evidence.collected;
  const isProbablyNew =
    (pathCategory === "workspace" || pathCategory === "temp") && (!missing || missing.has(absolutePath));
  context.requestProbe({
    type: "write",
    path: absolutePath,
    details: { written: path, recursive: "false", glob: "false" },
  });
  if (isProbablyNew) context.create(path, createUnknownValue(path));
  else context.overwrite(path);
}

export function analysePatch(context: Context, changes: readonly FileChange[]): void {
  if (changes.length === 0) context.recordUnknown("actions:unknown.patch");
  for (const { type, path, movedTo } of changes) {
    if (type === "add") reportAddedFile(context, path);
    else if (type === "delete") context.delete(path);
    else context.edit(path);
    if (movedTo === undefined) continue;
    context.report(moves, [path], { destination: context.resolve(movedTo).text });
    reportAddedFile(context, movedTo);
  }
}
