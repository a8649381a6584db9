import { readFileSync } from "node:fs";
import { isWithin } from "../../platform/path-containment.ts";

const EXCLUDED_FILE_SYSTEM =
  /^(?:nfs\d?|cifs|smb\w*|afs|ceph|lustre|glusterfs|davfs|autofs|proc|sysfs|fuse\.(?!fuse-overlayfs|mergerfs).*)$/;

/** Whether `path` is on a network or kernel file system, which the probes must not access. */
export type PathExclusion = (path: string) => boolean;

/** `mountTable` has the format of /proc/mounts. */
export function parseExcludedMounts(mountTable: string): PathExclusion {
  const mounts = new Map<string, boolean>();
  for (const line of mountTable.split("\n")) {
    const [, escaped, type = ""] = line.split(" ");
    const directory = escaped?.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    if (directory) mounts.set(directory, EXCLUDED_FILE_SYSTEM.test(type));
  }
  const deepestFirst = [...mounts].sort(([first], [second]) => second.length - first.length);
  const remote = deepestFirst.filter(([, isRemote]) => isRemote);
  return (path) => {
    const containsPath = ([directory]: [string, boolean]): boolean => isWithin(path, directory);
    return /^[/\\]{2}/.test(path) || (remote.some(containsPath) && deepestFirst.find(containsPath)?.[1] === true);
  };
}

/** The mounts that the probes must not access. */
export interface Mounts {
  isExcluded: PathExclusion;
  /** `isExcluded` covers every mount on which a call could hang. */
  complete: boolean;
}

export function readMounts(): Mounts {
  try {
    return { isExcluded: parseExcludedMounts(readFileSync("/proc/self/mounts", "utf8")), complete: true };
  } catch {
    return { isExcluded: parseExcludedMounts("- /net autofs\n- /Network autofs"), complete: false };
  }
}

/** Whether `path` is in /proc or /sys and can't resolve outside them, so that checking its name suffices. */
export function isKernelPath(path: string): boolean {
  return (
    /^\/(?:proc|sys)\//.test(path) &&
    !/\/\.\.(?:\/|$)|^\/proc\/[^/]+\/(?:task\/[^/]+\/)?(?:cwd|root|map_files|[^/]*[*?[]|fd\/(?![012]$))/.test(path)
  );
}
