// The decision log:
// 1. `appendLog` redacts an entry and appends it to the newest segment as one JSON line.
// 2. When that segment is full, it starts the next and removes the oldest beyond the size limit.
// 3. `readLog` yields the entries newest first, skipping unreadable lines.

export { appendLog } from "./append.ts";
export type { Decider, LogEntry } from "./entry.ts";
export { readLog } from "./read.ts";
export { getLogDirectory } from "./segments.ts";
