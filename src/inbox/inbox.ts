// The answering side of the inbox:
// 1. `Inbox.open` registers in the spool, which makes reviewers wait for it, and watches the directory.
// 2. Each change, and a timer while requests are pending, rescans: a dead reviewer changes no file.
// 3. `answerRequest` appends to the file that was opened when the request was listed, so it fits no other request.
import { EventEmitter } from "node:events";
import { existsSync, watch } from "node:fs";
import type { ReviewResponse } from "../protocol/response.ts";
import { EntryFile, type InboxEntry, type Resolution } from "./entry-file.ts";
import { checkMember, joinSpool, listMembers, type SpoolMember } from "./spool.ts";

const LIVENESS_INTERVAL_MS = 250;

interface InboxEvents {
  arrived: [entry: InboxEntry];
  resolved: [entry: InboxEntry, resolution: Resolution];
  suspended: [];
  resumed: [];
  error: [error: Error];
}

export class Inbox extends EventEmitter<InboxEvents> implements Disposable {
  private readonly directory: string;
  private readonly files = new Map<string, EntryFile>();
  private readonly resources = new DisposableStack();
  private membership?: SpoolMember;
  private livenessTimer?: NodeJS.Timeout;
  private scheduledScan?: NodeJS.Immediate;

  /** Until `open` is called, the inbox only lists requests on `scanSpool`, and no reviewer waits for it. */
  constructor(directory: string) {
    super();
    this.directory = directory;
  }

  /** The pending requests, in the order in which they were first listed. */
  get entries(): InboxEntry[] {
    return Array.from(this.files.values(), ({ entry }) => entry);
  }

  async open(): Promise<void> {
    const watcher = this.resources.adopt(watch(this.directory), (resource) => resource.close());
    watcher.on("change", () => this.scheduleScan(false)).on("error", (error) => this.emit("error", error));
    this.resources.defer(() => this.unregister());
    await this.register();
    for (const path of listMembers(this.directory, "inbox")) checkMember(path);
  }

  /** Unregisters while `stopProcess` blocks, as a stopped process keeps its lock and reviewers would wait for it. */
  async suspendDuring(stopProcess: () => void): Promise<void> {
    this.unregister();
    this.emit("suspended");
    stopProcess();
    this.emit("resumed");
    await this.register();
  }

  /** `checksLiveness` also tests the lock of each request that is already listed. */
  scanSpool(checksLiveness: boolean): void {
    const lockPath = this.membership?.lockPath;
    if (lockPath && !existsSync(lockPath)) throw new Error(`${lockPath} was deleted; restart the inbox`);
    const registeredPaths = new Set(listMembers(this.directory, "request"));
    for (const [path, file] of this.files) {
      const isAlive = registeredPaths.has(path) && (!checksLiveness || checkMember(path));
      const resolution = file.readResolution() ?? (isAlive ? undefined : "withdrawn");
      if (resolution) this.removeRequest(path, file, resolution);
    }
    const arrivals = [...registeredPaths.difference(this.files)].flatMap((path) => this.openRequest(path));
    for (const [path, file] of arrivals.sort(([, a], [, b]) => a.entry.receivedAt - b.entry.receivedAt)) {
      this.files.set(path, file);
      this.emit("arrived", file.entry);
    }
    if (lockPath && registeredPaths.size > 0) {
      this.livenessTimer ??= setTimeout(() => this.scheduleScan(true), LIVENESS_INTERVAL_MS);
    }
  }

  /** Returns false if the request has already been answered, has expired or has lost its reviewer. */
  answerRequest(entry: InboxEntry, response: ReviewResponse): boolean {
    const [path, file] = this.files.entries().find(([, candidate]) => candidate.entry === entry) ?? [];
    if (!path || !file) return false;
    const isAccepted = checkMember(path) && file.appendResolution(response);
    this.removeRequest(path, file, file.readResolution() ?? "withdrawn");
    return isAccepted;
  }

  [Symbol.dispose](): void {
    clearImmediate(this.scheduledScan);
    for (const file of this.files.values()) file[Symbol.dispose]();
    this.files.clear();
    this.resources.dispose();
  }

  private async register(): Promise<void> {
    this.membership = await joinSpool(this.directory, "inbox");
    this.scheduleScan(true);
  }

  private unregister(): void {
    clearTimeout(this.livenessTimer);
    this.membership?.[Symbol.dispose]();
    this.membership = undefined;
  }

  private openRequest(path: string): [string, EntryFile][] {
    const file = checkMember(path) ? EntryFile.open(path) : undefined;
    if (file && !file.readResolution()) return [[path, file]];
    file?.[Symbol.dispose]();
    return [];
  }

  private removeRequest(path: string, file: EntryFile, resolution: Resolution): void {
    this.files.delete(path);
    file[Symbol.dispose]();
    this.emit("resolved", file.entry, resolution);
  }

  /** One scan serves all the events of a turn of the event loop. */
  private scheduleScan(checksLiveness: boolean): void {
    if (checksLiveness) this.livenessTimer = undefined;
    else if (this.scheduledScan) return;
    clearImmediate(this.scheduledScan);
    this.scheduledScan = setImmediate(() => {
      this.scheduledScan = undefined;
      try {
        this.scanSpool(checksLiveness);
      } catch (error) {
        this.emit("error", error as Error);
      }
    });
  }
}
