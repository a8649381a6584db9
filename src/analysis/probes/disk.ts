import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  promises,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { posix } from "node:path";
import type { ProbeBudget } from "./budget.ts";
import { type Mounts, readMounts } from "./mounts.ts";

const MAX_LINKS = 40;
const MAX_DEPTH = 200;
/** A blocked call occupies one of libuv's four pool threads, which the rest of the process shares. */
const MAX_ABANDONED_CALLS = 2;
/** How long synchronous calls may block the event loop before yielding. */
const TIME_SLICE_SECONDS = 0.004;
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

const abandonedCalls = new Set<Promise<unknown>>();

/** Throws if `result` is `undefined`, which leaves the prober's question unanswered. */
export function requireResult<Result>(result: Result | undefined): Result {
  if (result === undefined) throw new Error("A file system or git call failed or timed out.");
  return result;
}

function isMissingPathError({ code }: NodeJS.ErrnoException): boolean {
  return code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG";
}

function readRegularFile(path: string, maxBytes: number): Buffer | undefined {
  const descriptor = openSync(path, READ_FLAGS);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size > maxBytes) return undefined;
    // One read is enough unless the size is wrong, which the extra byte detects. It leaves the file position at 0.
    const buffer = Buffer.allocUnsafe(stats.size + 1);
    const isWhole = readSync(descriptor, buffer, { position: 0 }) === stats.size;
    return isWhole ? buffer.subarray(0, stats.size) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Read-only file access, bounded by `budget`. `undefined` always means that the result is unknown. */
export class Disk {
  private readonly statsCache = new Map<string, Stats | null | undefined>();
  private queue: Promise<unknown> = Promise.resolve();
  private sliceStart = process.uptime();
  readonly budget: ProbeBudget;
  private readonly mounts: Mounts;

  constructor(budget: ProbeBudget, mounts: Mounts = readMounts()) {
    this.budget = budget;
    this.mounts = mounts;
  }

  /** Runs short synchronous work, yielding to the event loop between time slices. */
  async runInTimeSlice<Result>(work: () => Result): Promise<Result | undefined> {
    if (process.uptime() - this.sliceStart > TIME_SLICE_SECONDS) {
      await new Promise(setImmediate);
      this.sliceStart = process.uptime();
    }
    try {
      return this.budget.isExhausted ? undefined : work();
    } catch {
      return undefined;
    }
  }

  /**
   * The thread pool costs ten times the call, and far more under load, so `work` runs synchronously. If the mount
   * table is incomplete, an asynchronous `lstat` first checks that `path` responds.
   */
  private async runSyncCall<Result>(path: string, work: () => Result): Promise<Result | undefined> {
    if (this.mounts.isExcluded(path)) return undefined;
    const checkResponsive = (): Promise<boolean> =>
      promises.lstat(path).then(
        () => true,
        () => true,
      );
    return this.mounts.complete || (await this.enqueueCall(path, checkResponsive))
      ? this.runInTimeSlice(work)
      : undefined;
  }

  /** Serialises calls, so that one unreachable path can't occupy the whole thread pool. */
  enqueueCall<Result>(path: string, call: () => Promise<Result>): Promise<Result | undefined> {
    const queuedResult = this.queue.then(async () => {
      // Another action's calls may have been merely slow.
      if (abandonedCalls.size >= MAX_ABANDONED_CALLS)
        await this.budget.runWithTimeout(() => Promise.race(abandonedCalls));
      if (this.budget.isExhausted || this.mounts.isExcluded(path)) return undefined;
      const pending = call().then(
        (result) => ({ result }),
        () => ({ result: undefined }),
      );
      const settled = await this.budget.runWithTimeout(() => pending);
      if (settled) return settled.result;
      abandonedCalls.add(pending);
      void pending.then(() => abandonedCalls.delete(pending));
    });
    this.queue = queuedResult;
    return queuedResult;
  }

  /** The `lstat` result for `path`, whose ancestors must be resolved; `null` if it does not exist. */
  async getStats(path: string): Promise<Stats | null | undefined> {
    if (!this.statsCache.has(path)) {
      const readStats = (): Stats | null | undefined => {
        try {
          return lstatSync(path, { throwIfNoEntry: false }) ?? null;
        } catch (error) {
          return isMissingPathError(error as NodeJS.ErrnoException) ? null : undefined;
        }
      };
      this.statsCache.set(path, await this.runSyncCall(path, readStats));
    }
    return this.statsCache.get(path);
  }

  readLink(path: string): Promise<string | undefined> {
    return this.runSyncCall(path, () => readlinkSync(path));
  }

  /** The entries of a directory that is small enough to be read at once. */
  readDirectory(path: string): Promise<Dirent[] | undefined> {
    return this.runSyncCall(path, () => readdirSync(path, { withFileTypes: true }));
  }

  /** Whether this user may not read `path`, so that the command can't either. */
  async isForbidden(path: string): Promise<boolean> {
    const checkAccess = (): Promise<boolean> =>
      promises.access(path, constants.R_OK).then(
        () => false,
        ({ code }: NodeJS.ErrnoException) => code === "EACCES",
      );
    return (await this.enqueueCall(path, checkAccess)) === true;
  }

  /** Resolves the links in the absolute `path` component by component, so that no excluded mount is accessed. */
  async resolvePath(path: string, followLast = true): Promise<string | undefined> {
    const remaining = path.split("/").filter(Boolean).reverse();
    if (remaining.length > MAX_DEPTH || !path.startsWith("/") || this.mounts.isExcluded(path)) return undefined;
    let current = "/";
    let linkCount = 0;
    for (let name = remaining.pop(); name !== undefined; name = remaining.pop()) {
      const next = posix.join(current, name);
      if (remaining.length === 0 && !followLast) return next;
      const entry = await this.getStats(next);
      // After a link, the unresolved remainder still identifies the link's destination.
      if (entry === null || (entry === undefined && linkCount > 0 && this.mounts.isExcluded(next)))
        return posix.join(next, ...remaining.reverse());
      if (!entry) return undefined;
      if (!entry.isSymbolicLink()) {
        current = next;
        continue;
      }
      const destination = await this.readLink(next);
      if (destination === undefined || ++linkCount > MAX_LINKS) return undefined;
      if (destination.startsWith("/")) current = "/";
      remaining.push(...destination.split("/").filter(Boolean).reverse());
    }
    return current;
  }

  /** The content of a regular file at a real path. A pipe or a device is never read. */
  async readFile(path: string, maxBytes: number): Promise<Buffer | undefined> {
    if (!(await this.getStats(path))?.isFile()) return undefined;
    return this.runSyncCall(path, () => readRegularFile(path, maxBytes));
  }
}
