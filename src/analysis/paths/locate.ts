import { isWithin } from "../../platform/path-containment.ts";
import type { Value } from "../model/value.ts";
import { type Frame, getHomeDirectory } from "../runtime/frame.ts";
import {
  isAgentSetting,
  isBuildOutput,
  isGitHook,
  isInboxPath,
  isSettingsBackup,
  isStartupFile,
  isSystemCriticalFile,
} from "./names.ts";
import { toCanonicalPath } from "./resolve.ts";
import { isSecretPath } from "./secrets.ts";
import { isTrustedByTools } from "./trusted.ts";
import { matchesWildcard } from "./wildcard.ts";

type PathCategory = "workspace" | "temp" | "home" | "system" | "outside" | "disk" | "stream" | "unknown";

export interface PathLocation {
  pathCategory: PathCategory;
  /** The category's root directory, an ancestor of it, or a wildcard over all its entries. */
  isWholeCategory: boolean;
  /** The base name, in lower case. */
  name: string;
  glob: boolean;
  isSecret: boolean;
  isBuildOutput: boolean;
  /** In the download or cache directory of a home directory. */
  isTransient: boolean;
  /** A backup copy of a settings file, which no program loads. */
  isBackup: boolean;
  isGitData: boolean;
  isStartup: boolean;
  isAgentSetting: boolean;
  isInbox: boolean;
  /** Another tool executes it or loads it as configuration automatically. */
  isTrustedByTools: boolean;
  isSystemCritical: boolean;
}

const STREAM = /^\/dev\/(?:null|zero|full|u?random|tty|std(?:in|out|err)|fd\/\d+|pts\/\d+)$|^\/proc\/self\/fd\/\d+$/;
const DISK =
  /^\/dev\/(?:[shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop|nbd|k?mem$|root$|vg)|physicaldrive\d/;
const TEMP =
  /^(?:(?:\/private)?(?:\/var)?\/tmp|\/dev\/shm|(?:\/private)?\/var\/folders\/[^/]+\/[^/]+\/t|\/[a-z]:\/(?:windows\/temp|temp|users\/[^/]+\/appdata\/local\/temp))(?=\/|$)/;
const SYSTEM =
  /^\/(?:bin|boot|dev|etc|lib\w*|opt|proc|run|sbin|snap|sys|usr|var|system|library|applications|private|[a-z]:\/(?:windows|program files[^/]*|programdata))(?:\/|$)/;
const SYSTEM_TOP =
  /^(?:\/private)?\/(?:(?:bin|boot|dev|etc|lib\w*|opt|proc|run|sbin|snap|srv|sys|usr|var|system|library|applications|private|mnt|media|volumes)|usr\/(?:s?bin|lib\w*|share|local|include)|var\/(?:lib|log)|system\/(?:library|applications|volumes(?:\/data)?)|mnt\/[a-z]|[a-z]:(?:\/(?:windows(?:\/system32)?|program files[^/]*|programdata))?)?$/;
const ANY_HOME = /^\/(?:root|(?:[a-z]:\/)?(?:home|users)(?:\/[^/]+)?)$/;
/** A Windows drive as WSL, Cygwin and Git Bash show it. A bare `/c` counts only before one of Windows's own directories. */
const MOUNTED_DRIVE = /^(?:\/mnt|\/cygdrive|(?=\/[a-z]\/(?:users|windows|program)))\/([a-z])(?=\/|$)/;
const CATCH_ALL_GLOB =
  /^(?:[*?]*\*[*?]*|\*\.\*|\.\*|\.\[[!^]\.\]\*|\.\.?\?+\*|!\(.*\)|\[(?:[A-Z0-9-]{0,6}a-z[A-Z0-9-]{0,6}|[!^]\.)\]\*)$/;

/** `directory/*` is rated as `directory`. */
function stripCatchAll(path: string): string {
  const names = path.split("/");
  while (names.length > 1 && CATCH_ALL_GLOB.test(names.at(-1) as string)) names.pop();
  return names.join("/") || "/";
}

function mayMatchDirectory(pattern: string, directory: string): boolean {
  return pattern.split("/").length === directory.split("/").length && matchesWildcard(pattern, directory);
}

function categorisePath(frame: Frame, path: string, glob: boolean): [PathCategory, boolean] {
  const lowerCasePath = path.toLowerCase().replace(MOUNTED_DRIVE, "/$1:");
  if (STREAM.test(lowerCasePath)) return ["stream", false];
  if (DISK.test(lowerCasePath)) return ["disk", true];
  const home = toCanonicalPath(getHomeDirectory(frame));
  if (SYSTEM_TOP.test(lowerCasePath) || (glob && /^\/[^/]*[*?[][^/]*$/.test(path))) return ["system", true];
  if (isWithin(home, path) || ANY_HOME.test(lowerCasePath) || (glob && mayMatchDirectory(path, home)))
    return ["home", true];
  const workspace = toCanonicalPath(frame.surroundings.workspace);
  const tempRoot = TEMP.exec(lowerCasePath)?.[0];
  if (tempRoot === lowerCasePath) return ["temp", true];
  if (!frame.executionHost && isWithin(workspace, path)) return ["workspace", true];
  // A workspace that is the home directory or above it does not make everything there routine.
  const isWorkspaceTooWide = isWithin(home, workspace) && (path.startsWith(`${home}/.`) || !isWithin(path, home));
  if (!frame.executionHost && isWithin(path, workspace) && !isWorkspaceTooWide) return ["workspace", false];
  // A home below the temp directory, as in a container, is still a home.
  const isInTempHome = tempRoot !== undefined && home.length > tempRoot.length && isWithin(path, home);
  if (tempRoot && !isInTempHome)
    return ["temp", glob && /^\/[^/]{0,2}[*?[]/.test(lowerCasePath.slice(tempRoot.length))];
  if (isWithin(path, home)) return ["home", false];
  return [SYSTEM.test(lowerCasePath) ? "system" : "outside", false];
}

/** Classifies a canonical, absolute `path`. */
export function locatePath(frame: Frame, path: Value): PathLocation {
  const glob = path.glob === true;
  const lowerCasePath = path.text.toLowerCase();
  const name = lowerCasePath.slice(lowerCasePath.lastIndexOf("/") + 1);
  const isLocatable = (path.known || path.isPlainToken) && path.text.startsWith("/");
  const [pathCategory, isWholeCategory] = isLocatable
    ? categorisePath(frame, glob ? stripCatchAll(path.text) : path.text, glob)
    : (["unknown", false] as const);
  const isWorkspaceOrTemp = pathCategory === "workspace" || pathCategory === "temp";
  const relativePath =
    pathCategory === "workspace" ? lowerCasePath.slice(toCanonicalPath(frame.surroundings.workspace).length + 1) : name;
  const isBackup =
    (pathCategory === "home" || pathCategory === "workspace") && !glob && isSettingsBackup(lowerCasePath);
  return {
    pathCategory,
    isWholeCategory,
    name,
    glob,
    isSecret: isSecretPath(lowerCasePath, glob),
    isBuildOutput:
      (pathCategory === "workspace" || (pathCategory === "unknown" && path.ifEmpty === undefined)) &&
      !isWholeCategory &&
      isBuildOutput(path.text.slice(-relativePath.length)),
    isTransient: pathCategory === "home" && /\/(?:downloads|\.cache)\//.test(lowerCasePath),
    isBackup,
    isGitData: /(?:^|\/)\.git(?:\/|$)/.test(lowerCasePath) && !name.endsWith(".lock"),
    isStartup: (!isWorkspaceOrTemp && isStartupFile(lowerCasePath, name)) || isGitHook(lowerCasePath),
    isAgentSetting: !isBackup && isAgentSetting(pathCategory === "workspace" ? `/${relativePath}` : lowerCasePath),
    isInbox: isInboxPath(lowerCasePath),
    isTrustedByTools:
      isWorkspaceOrTemp && isTrustedByTools(pathCategory === "workspace" ? `/${relativePath}` : lowerCasePath, name),
    isSystemCritical: isSystemCriticalFile(lowerCasePath),
  };
}
