import type { Value } from "../model/value.ts";
import { ChangeTracker } from "./change-tracker.ts";

/** What the steps so far have done to files. The probes only see the state before the first step. */
export class SimulatedFileSystem {
  /** The content written so far, by execution host and path. */
  readonly written = new Map<string, Value>();
  /** The base names of those paths. */
  readonly writtenNames = new Set<string>();
  /** Directories that the command has created, into which `cd` cannot fail. */
  readonly directories = new Set<string>();
  /** The target of each link that the command has created. */
  readonly links = new Map<string, string>();
  /** The original paths of moved files, by their current path. */
  readonly moved = new Map<string, Value[]>();
  /** The keys of `moved`, by each directory above them. */
  readonly movedBelow = new Map<string, string[]>();
  readonly changes = new ChangeTracker();
  readCount = 0;
  private readonly lastRead = new Map<string, number>();

  recordRead(path: string): void {
    this.lastRead.set(path, ++this.readCount);
  }

  wasRead(path: string, since: number): boolean {
    return (this.lastRead.get(path) ?? 0) > since;
  }
}
