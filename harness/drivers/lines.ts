import type { Readable } from "node:stream";
import split from "split2";

/** Lines end at a line feed only. Newer Nodes' `readline` also splits at U+2028, which JSON may hold. */
export function onLines(stream: Readable, listener: (line: string) => void): void {
  const lines = split().on("data", listener);
  // Not piped, so that a test can pause the stream.
  stream.on("data", (chunk) => lines.write(chunk)).on("end", () => lines.end());
}
