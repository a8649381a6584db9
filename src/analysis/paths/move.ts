import { defineEffect, type Effect } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";
import { hasFileExtension } from "./names.ts";

const moves: Effect = { ...defineEffect("files:move", "medium", "overwrite"), targetType: "path" };
const movesOntoOneFile: Effect = { ...defineEffect("files:moveOntoOne", "high", "overwrite"), targetType: "path" };

/** Reports the removal of `source` from its path. The caller reports the write to `target`. */
export function reportMove(context: Context, source: Value, target: Value): void {
  const { pathCategory, isWholeCategory, isGitData, isStartup, isAgentSetting } = context.locate(source);
  const destination = context.locate(target);
  const isRepeated = context.frame.isRepeated && (source.selection || source.glob);
  if (isRepeated && target.known && !target.glob && hasFileExtension(destination.name))
    context.report(movesOntoOneFile, [target]);
  if (source.selection) {
    context.edit(source, { moved: true });
    return;
  }
  const isScratch = pathCategory === "workspace" || pathCategory === "temp";
  const emptiesWorkspace = pathCategory === "workspace" && destination.pathCategory !== "workspace";
  const isRoutine =
    (isScratch || pathCategory === "unknown") &&
    !(isGitData || isStartup || isAgentSetting) &&
    !(isWholeCategory && (!source.glob || emptiesWorkspace));
  if (isRoutine) context.report(moves, [source]);
  else if (isWholeCategory && pathCategory === "workspace")
    context.report({ ...moves, risk: "high", reason: "files:why.all.workspace" }, [source]);
  else context.report({ ...moves, risk: isWholeCategory && !isScratch ? "critical" : "high" }, [source]);
}
