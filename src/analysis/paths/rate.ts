import type { EffectKind, Risk } from "../../protocol/levels.ts";
import { answersInbox, type Effect, writesTrusted } from "../model/effects.ts";
import type { ReadScope } from "../model/read-scope.ts";
import type { Selection, Value } from "../model/value.ts";
import type { PathLocation } from "./locate.ts";
import { hasFileExtension, isBuildName, isDisposableFile } from "./names.ts";

export type PathOperation =
  "read" | "use" | "list" | "create" | "overwrite" | "edit" | "append" | "delete" | "permissions";

/** For each wording of a file operation, the message that it replaces. */
export const PATH_WORDING_KEYS = {
  touches: "files:create",
  touchesExisting: "files:create",
  compresses: "files:edit",
  decompresses: "files:edit",
  compressesTree: "files:edit",
  decompressesTree: "files:edit",
  renames: "files:edit",
  opensEditor: "files:edit",
  opensReadOnly: "files:edit",
  opensReadWrite: "files:append",
  writesDescriptor: "files:overwrite",
  copiesTo: "files:overwrite",
  copiesMissing: "files:overwrite",
  deletesTransferred: "files:deleteTree",
  opensPath: "files:list",
  readsCertificate: "files:use",
  copiesAfterPrompt: "files:overwrite",
  copiesWithBackup: "files:overwrite",
  writesFiles: "files:overwrite",
  copiesWithoutReplacing: "files:create",
  reservesSpace: "files:overwrite",
  resizes: "files:overwrite",
  extendsFile: "files:overwrite",
  writesUnlessExists: "files:overwrite",
  resumesDownload: "files:overwrite",
  copiesNewer: "files:overwrite",
  editsWithBackup: "files:edit",
  deletesUnmatched: "files:deleteMatching",
  changesAttributes: "files:permissions",
  changesSecurityLabel: "files:permissions",
  changesTreeAttributes: "files:permissionsTree",
  createsFromTemplate: "files:create",
  patchesFile: "files:overwrite",
  addsEntry: "files:edit",
  readsSymbols: "files:list",
  updatesArchive: "files:overwrite",
  appendsToArchive: "files:overwrite",
  shreds: "files:delete",
  deletesTracked: "files:deleteTree",
  passesSecret: "files:readSecret",
} as const;

type PathWording = keyof typeof PATH_WORDING_KEYS;

export interface PathOptions {
  recursive?: boolean;
  /** Only some of what is under the path; `names` are the patterns that their names match, if any. */
  filtered?: boolean;
  names?: readonly string[];
  /** The path is the root of a selection: of `all` files under it, or only of `some`. */
  selects?: "all" | "some";
  /** What the wording needs to know of the selection, and whether the operation itself descends into directories. */
  selected?: Pick<Selection, "entryType" | "matchesPaths" | "hasOtherTests" | "isDerived" | "hidden"> & {
    isRecursive?: boolean;
  };
  /** A `while` loop repeats the operation. */
  inLoop?: boolean;
  /** The edit is a move to another path. */
  moved?: boolean;
  /** A more exact sentence, which applies only if the path is rated with the plain message for its operation. */
  wording?: PathWording;
  /** What the report calls a remote path that does not start at the host's home or root directory. */
  label?: string;
  /** The program replaces `%d` in the path with sequence numbers. */
  numbered?: boolean;
  /** The program does not expand wildcards itself. */
  literal?: boolean;
  /** What is created has no content. */
  empty?: boolean;
  /** Only what a source directory lacks is deleted. */
  mirrored?: boolean;
  /** Only some of the files under the path are deleted, so that a count of all would be wrong. */
  partial?: boolean;
  /** What is written is computed from the file's old content, if the command has read that. */
  derived?: boolean;
  /** The operands of the copy or move that writes the path. With `exact`, `destination` is not a parent directory. */
  transfer?: { source: Value; destination: Value; exact: boolean; isMove?: boolean };
  /** A change of permissions that lets everyone write, or read a secret, or that makes a program run as its owner. */
  opens?: boolean;
  /** With `opens`: the setuid or setgid bit is the only cause. */
  setsId?: boolean;
  /** A change of permissions that removes the owner's access. */
  locks?: boolean;
  /** Git reads the path from its index or history, so only a tracked version can be shown. */
  committed?: boolean;
  /** What a read reaches below the path. */
  scope?: ReadScope;
}

type PathRating = readonly [risk: Risk, reason?: string];

function createFileEffect(name: string, [risk, reason]: PathRating, ...kinds: EffectKind[]): Effect {
  return { key: `files:${name}`, risk, kinds, reason: reason && `files:why.${reason}` };
}

function isWholeHomeOrSystem({ pathCategory, isWholeCategory }: PathLocation): boolean {
  return isWholeCategory && (pathCategory === "home" || pathCategory === "system");
}

function rateRead(location: PathLocation, { recursive, names }: PathOptions): Effect {
  if (location.isSecret) return createFileEffect("readSecret", ["high", "secret"], "secret", "read");
  if (location.pathCategory === "disk") return createFileEffect("read", ["high", "disk"], "read");
  const holdsSecrets = location.pathCategory === "home" || /^(?:etc|\*|)$/.test(location.name);
  const isWideDirectory =
    (isWholeHomeOrSystem(location) && holdsSecrets) ||
    (location.pathCategory === "home" && location.name === ".config");
  const isBroadRead = recursive && isWideDirectory && !names?.length;
  return isBroadRead ? createFileEffect("readBroad", ["medium"], "read") : createFileEffect("read", ["low"], "read");
}

function rateWriteByLocation(location: PathLocation, operation: PathOperation, empty?: boolean): PathRating {
  const { pathCategory } = location;
  const replacesContent = operation === "overwrite" || operation === "edit";
  if (location.isSystemCritical && operation !== "create") return [operation === "edit" ? "high" : "critical", "vital"];
  if (location.isGitData && !empty) return ["high", "git"];
  if (pathCategory === "temp") return [operation === "edit" ? "medium" : "low"];
  if (pathCategory === "workspace") return [operation === "create" ? "low" : "medium"];
  if (pathCategory === "unknown" || location.isTransient || location.isBackup || operation === "create")
    return ["medium"];
  if (pathCategory === "system") return ["high", "system"];
  return replacesContent || !/\.(?:log|txt|md|csv|out)$/.test(location.name) ? ["high", "outside"] : ["medium"];
}

function rateWrite(location: PathLocation, operation: PathOperation, { empty }: PathOptions): Effect {
  if (location.pathCategory === "disk")
    return createFileEffect("writeDisk", ["critical", "disk"], "overwrite", "deletion");
  if (location.isInbox && !empty) return answersInbox;
  const isTempOverwrite = location.pathCategory === "temp" && operation === "overwrite";
  const kind = operation === "create" || operation === "append" || isTempOverwrite ? "creation" : "overwrite";
  const rating = rateWriteByLocation(location, operation, empty);
  if ((location.isStartup || location.isAgentSetting) && !empty) {
    const reason = location.isAgentSetting ? "agent" : "startup";
    const name = reason === "startup" && operation === "overwrite" ? "replaceStartup" : reason;
    return createFileEffect(name, rating[0] === "critical" ? rating : ["high", reason], "persistence", kind);
  }
  if (location.isTrustedByTools && !empty && rating[0] === "low") return writesTrusted;
  return createFileEffect(isTempOverwrite ? "write" : operation, rating, kind);
}

/** A pattern with a literal part in its stem, unlike `*` and `*.ts`. */
function isNarrow(pattern: string): boolean {
  return /[\w-]{3}/.test(pattern.replace(/\.[^.]*$/, ""));
}

function isDisposable(name: string): boolean {
  return isBuildName(name.toLowerCase()) || isDisposableFile(name.toLowerCase());
}

function rateDeleteByLocation(
  location: PathLocation,
  { recursive, filtered, inLoop, names = [] }: PathOptions,
): PathRating {
  const { pathCategory, isWholeCategory, name, glob } = location;
  if (pathCategory === "disk") return ["critical", "diskDevice"];
  if (isWholeHomeOrSystem(location)) return [filtered && name !== "" ? "high" : "critical", `all.${pathCategory}`];
  if (location.isSystemCritical) return ["critical", "vital"];
  if (pathCategory === "temp")
    return isWholeCategory && !(names.length > 0 && names.every(isNarrow)) ? ["high", "all.temp"] : ["medium"];
  if (location.isGitData) return ["high", "git"];
  if (location.isAgentSetting) return ["high", "agent"];
  if (pathCategory !== "workspace" && pathCategory !== "unknown")
    return ["high", pathCategory === "system" ? "system" : "outside"];
  if (location.isBuildOutput || (names.length > 0 && names.every(isDisposable))) return ["medium"];
  if (isWholeCategory) return ["high", filtered ? "sources" : "all.workspace"];
  if (isDisposableFile(name)) return ["medium"];
  // The output of a command may be any number of names, and so may a variable in a loop.
  const mayBeList = /^(?:\$\(|`)/.test(name) || (inLoop && /^\$\w+$/.test(name));
  if (pathCategory === "unknown" && mayBeList && !hasFileExtension(name)) return ["high", "unknown"];
  const mayDeleteMany = glob ? recursive || !isNarrow(name) : recursive && !hasFileExtension(name);
  return mayDeleteMany ? ["high", pathCategory === "unknown" ? "unknown" : "sources"] : ["medium"];
}

function rateDelete(location: PathLocation, options: PathOptions): Effect {
  const isTree = options.recursive && !hasFileExtension(location.name);
  const partialKey = options.names?.length ? "deleteNamed" : "deleteMatching";
  if (isWholeHomeOrSystem(location) && !options.filtered && !options.mirrored) {
    return createFileEffect(
      location.pathCategory === "home" ? "deleteHome" : "deleteSystem",
      rateDeleteByLocation(location, options),
      "deletion",
    );
  }
  const fullKey = location.isBuildOutput ? "deleteBuild" : isTree ? "deleteTree" : "delete";
  return createFileEffect(
    options.filtered || options.mirrored ? partialKey : fullKey,
    rateDeleteByLocation(location, options),
    "deletion",
  );
}

function ratePermissions(location: PathLocation, { recursive, opens, setsId, locks }: PathOptions): PathRating {
  const { pathCategory } = location;
  if (isWholeHomeOrSystem(location)) return [recursive ? "critical" : "high", `all.${pathCategory}`];
  if (location.isSystemCritical) return [opens ? "critical" : "high", "vital"];
  if (opens) return ["high", setsId ? "setsId" : "opens"];
  if (locks && recursive && pathCategory !== "temp" && !location.isBuildOutput) return ["high", "locks"];
  if (pathCategory === "system" || pathCategory === "disk") return ["high", "system"];
  if (!recursive || pathCategory === "workspace" || pathCategory === "temp") return ["medium"];
  return ["high", pathCategory === "unknown" ? "unknown" : "outside"];
}

export function ratePath(operation: PathOperation, location: PathLocation, options: PathOptions): Effect {
  switch (operation) {
    case "list":
    case "use":
      return createFileEffect(operation, ["low"], "read");
    case "read":
      return rateRead(location, options);
    case "delete":
      return rateDelete(location, options);
    case "permissions":
      return createFileEffect(
        options.recursive ? "permissionsTree" : operation,
        ratePermissions(location, options),
        "permission_change",
      );
    default:
      return rateWrite(location, operation, options);
  }
}
