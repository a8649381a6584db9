// The reviewer's side of the inbox:
// 1. Put the request in the spool, under a lock that shows that this process is alive.
// 2. Poll its file for a resolution. A watch per reviewer would use up the user's inotify instances.
// 3. Append a resolution of its own at the expiry, or when the last inbox closes, Codex exits or a signal arrives.
// 4. Return whichever resolution came first, and remove the files.
import { setTimeout as sleep } from "node:timers/promises";
import { EntryFile, type InboxEntry, type Resolution } from "./entry-file.ts";
import { findOpenInbox, joinSpool } from "./spool.ts";

const POLL_INTERVAL_MS = 20;
const POLLS_PER_LIVENESS_CHECK = 10;
/** The time left for the response to reach Codex before its deadline. A short timeout gives up a fifth. */
const DEADLINE_MARGIN_MS = 3000;

export function computeExpiry(receivedAt: number, deadline: number): number {
  return deadline - Math.min(DEADLINE_MARGIN_MS, (deadline - receivedAt) / 5);
}

export async function waitForAnswer(directory: string, entry: InboxEntry, signal: AbortSignal): Promise<Resolution> {
  const parentPid = process.ppid;
  using member = await joinSpool(directory, "request");
  using file = EntryFile.create(member.path, entry);
  let inboxPath: string | undefined;
  const isAbandoned = (): boolean => {
    inboxPath = findOpenInbox(directory, inboxPath);
    return process.ppid !== parentPid || inboxPath === undefined;
  };
  for (let pollCount = 1; ; pollCount++) {
    await sleep(POLL_INTERVAL_MS);
    if (Date.now() >= entry.expiresAt) file.appendResolution("expired");
    else if (signal.aborted || (pollCount % POLLS_PER_LIVENESS_CHECK === 0 && isAbandoned()))
      file.appendResolution("withdrawn");
    const resolution = file.readResolution();
    if (resolution) return resolution;
  }
}
