import type { Disk } from "./disk.ts";
import type { GitRunner } from "./git.ts";

/** The file system and git access shared by the probes of one action. */
export interface ProbeContext {
  disk: Disk;
  git: GitRunner;
}
