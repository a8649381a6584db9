import { once } from "node:events";
import { readFileSync, writeSync } from "node:fs";

/** All of standard input. Reading it directly avoids the start-up cost of a stream. */
export function readInput(): string {
  return new TextDecoder().decode(readFileSync(0));
}

/** Lines end at a line feed only: JSON may hold U+2028, at which `readline` splits. */
export async function* readLines(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let pending = "";
  for await (const chunk of input) {
    const [first, ...remainingLines] = decoder.decode(chunk, { stream: true }).split("\n");
    pending += first;
    for (const line of remainingLines) {
      yield pending;
      pending = line;
    }
  }
  pending += decoder.decode();
  if (pending) yield pending;
}

/** Writes to standard output with backpressure. A reader that closes the pipe, such as `head`, ends the program. */
export async function writeOutput(text: string | Uint8Array): Promise<void> {
  if (!process.stdout.listeners("error").includes(handleOutputError)) process.stdout.on("error", handleOutputError);
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Writes one JSON line. Initialising `process.stdout` costs more than the write, so it is only the fallback. */
export async function writeJsonResponse(document: object): Promise<void> {
  const bytes = Buffer.from(`${JSON.stringify(document)}\n`);
  let writtenByteCount = 0;
  try {
    while (writtenByteCount < bytes.length) writtenByteCount += writeSync(1, bytes, writtenByteCount);
  } catch {
    // EAGAIN: the pipe is full and non-blocking.
    await writeOutput(bytes.subarray(writtenByteCount));
  }
}

function handleOutputError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") console.error(`preflight: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 2);
}
