import { type Effect, withWording } from "../model/effects.ts";
import type { Value } from "../model/value.ts";
import { hasFileExtension } from "./names.ts";
import { PATH_WORDING_KEYS, type PathOptions } from "./rate.ts";

/** A write to these replaces no stored content. */
const CONTROL_FILE = /^\/(?:sys\/|proc\/sys\/|dev\/(?:[pt]ty|console))/;
const TERMINAL_DEVICE = /^\/dev\/(?:tty\d+|console)$/;
const WHOLE_TREE_REASON = /why\.(?:all\.(home|temp|workspace)|(sources))$/;

/** The message for a deletion of only some entries, which says so if directories go with their content. */
function refineDeletion(effect: Effect, { selected = {}, names = [] }: PathOptions): Effect {
  const { entryType, matchesPaths, hasOtherTests, isDerived, isRecursive } = selected;
  // A pattern such as `*.*` says nothing about the files that other tests select.
  const isNamed = effect.key === "files:deleteNamed" && !matchesPaths && !names.includes("*.*");
  if (entryType === "directory") {
    const reason = effect.reason?.replace(/why\.(?:some\.)?sources$/, "why.some.directories");
    if (!isRecursive) return { ...withWording(effect, "deletesDirectoriesOnly"), reason };
    return withWording(effect, isNamed ? "deletesNamedDirectories" : "deletesMatchingDirectories");
  }
  if (isRecursive && entryType !== "file" && !(isNamed && names.every(hasFileExtension)))
    return withWording(effect, isNamed ? "deletesNamedTrees" : "deletesMatchingTrees");
  if (isNamed && (hasOtherTests || isDerived)) return withWording(effect, "deletesSomeNamed");
  return effect.key === "files:deleteNamed" && !isNamed ? withWording(effect, "deletesMatching") : effect;
}

/** The message and reason for an operation on only some of the files under its path. */
function refineSelectionWording(original: Effect, options: PathOptions): Effect {
  const effect = { ...original, reason: original.reason?.replace(WHOLE_TREE_REASON, "why.some.$1$2") };
  switch (effect.key) {
    case "files:permissionsTree":
      return options.selected?.isRecursive &&
        options.selected.entryType !== "file" &&
        !options.names?.some(hasFileExtension)
        ? withWording(effect, "changesTreePermissions")
        : { ...effect, key: "files:permissions" };
    case "files:readBroad":
      return withWording(effect, "readsMatching");
    case "files:deleteTree":
      return refineDeletion({ ...effect, key: "files:deleteMatching" }, options);
    case "files:deleteMatching":
    case "files:deleteNamed":
      return refineDeletion(effect, options);
    case "files:delete":
    case "files:deleteBuild":
    case "files:deleteHome":
    case "files:deleteSystem":
      return refineDeletion(withWording(original, "deletesMatching"), options);
    default:
      return effect;
  }
}

/** Selects the message for a move, or for an operation on only some files. The rating stays. */
export function refineWording(effect: Effect, path: Value, options: PathOptions): Effect {
  const { moved, selects, wording } = options;
  if (wording === "passesSecret" && effect.key === "files:readSecret")
    return { ...withWording(effect, wording), reason: "files:why.passesSecret" };
  // A wildcard in a copy's target stands for the sources' names, and not for all existing files.
  if (effect.key === "files:replaceStartup" && path.glob) return { ...effect, key: "files:startup" };
  // The files that `find` prints exist.
  if (wording === "touches" && effect.key === "files:create" && options.selected?.hidden && !options.selected.isDerived)
    return withWording(effect, "touchesExisting");
  if (wording && PATH_WORDING_KEYS[wording] === effect.key) return withWording(effect, wording);
  if (wording === "copiesTo" && effect.key === "files:write") return withWording(effect, "copiesToTemp");
  if (effect.key === "files:overwrite" && !selects && CONTROL_FILE.test(path.text))
    return withWording(effect, TERMINAL_DEVICE.test(path.text) ? "writesTerminal" : "writesDevice");
  if (moved && effect.key === "files:edit") return { ...effect, key: "files:move" };
  if (effect.key === "files:overwrite" && (selects || path.glob || path.text.endsWith("…")))
    return withWording(effect, "writesFiles");
  // `ls` leaves out hidden entries, and no program deletes the root `.` itself.
  if (effect.key === "files:permissionsTree" && selects === "all" && !options.selected?.hidden)
    return withWording(effect, "changesTreePermissions");
  if (
    effect.key === "files:deleteTree" &&
    selects === "all" &&
    path.text === "." &&
    options.selected?.isRecursive !== false
  )
    return withWording(effect, options.selected?.hidden ? "deletesContent" : "deletesMatchingTrees");
  // Without `-r`, `rm` leaves the directories of a selection.
  if (effect.key === "files:deleteTree" && selects === "all" && options.selected?.isRecursive === false)
    return withWording(effect, "deletesMatching");
  return selects === "some" ? refineSelectionWording(effect, options) : effect;
}
