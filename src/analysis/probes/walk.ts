import { type Dirent, lstatSync, promises, type Stats } from "node:fs";
import { posix } from "node:path";
import type { Disk } from "./disk.ts";

const BATCH_SIZE = 256;
/** The size of a directory of several thousand entries. */
const MAX_SMALL_DIRECTORY_BYTES = 256 << 10;

export interface FileWithStats {
  path: string;
  stats: Stats;
}

export interface DirectoryListing<Item> {
  items: Item[];
  complete: boolean;
}

/** The entries of the real directory `path`. A large one is read in batches, so that the timeout applies. */
export async function listDirectory(disk: Disk, path: string): Promise<DirectoryListing<Dirent>> {
  const stats = await disk.getStats(path);
  if (stats && stats.size <= MAX_SMALL_DIRECTORY_BYTES) {
    const entries = await disk.readDirectory(path);
    return { items: entries ?? [], complete: entries !== undefined };
  }
  const items: Dirent[] = [];
  const complete = await disk.enqueueCall(path, async () => {
    for await (const entry of await promises.opendir(path, { bufferSize: BATCH_SIZE })) {
      if (disk.budget.isExhausted) return false;
      items.push(entry);
    }
    return true;
  });
  return { items, complete: complete === true };
}

/** Only for a file in a directory known to be responsive: the thread pool would cost ten times the call. */
function getStatsSync(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Like `Disk.getStats`, but fast for many files in one directory; `null` if `path` does not exist. */
export async function getStatsUncached(disk: Disk, path: string): Promise<Stats | null | undefined> {
  const directory = posix.dirname(path);
  const real = await disk.resolvePath(directory);
  return real === undefined ? undefined : (real === directory && getStatsSync(path)) || null;
}

/** Every file at or under a real path. Links count as files and are not followed. */
export async function walkTree(disk: Disk, root: string): Promise<DirectoryListing<FileWithStats>> {
  const stats = await disk.getStats(root);
  if (!stats?.isDirectory()) return { items: stats ? [{ path: root, stats }] : [], complete: stats !== undefined };
  const listing: DirectoryListing<FileWithStats> = { items: [], complete: true };
  const directories = [root];
  for (const directory of directories) {
    const complete = await disk.enqueueCall(directory, async () => {
      for await (const entry of await promises.opendir(directory, { bufferSize: BATCH_SIZE })) {
        if (disk.budget.isExhausted) return false;
        const path = posix.join(directory, entry.name);
        const stats = entry.isDirectory() ? undefined : getStatsSync(path);
        if (stats) listing.items.push({ path, stats });
        else if (entry.isDirectory()) directories.push(path);
        else listing.complete = false;
      }
      return true;
    });
    if (!complete) listing.complete = false;
    if (!complete && disk.budget.isExhausted) break;
  }
  return listing;
}
