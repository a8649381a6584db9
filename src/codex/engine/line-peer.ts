import type { Readable, Writable } from "node:stream";
import type { Peer } from "./message.ts";

const LINE_FEED = 0x0a;
const LINE_END = Buffer.of(LINE_FEED);

/** JSON lines over a pair of streams. Frames stay bytes, so that streamed output is never decoded. */
export function createLinePeer(input: Readable, output: Writable): Peer {
  // A broken pipe is handled through the exit of the peer process.
  output.on("error", () => {});
  return {
    send: (frames) => output.write(Buffer.concat(frames.flatMap((frame) => [frame, LINE_END]))),
    pause: () => input.pause(),
    resume: () => input.resume(),
    listen({ onFrames, onDrain }) {
      let partialLineChunks: Buffer[] = [];
      output.on("drain", onDrain);
      input.on("data", (chunk: Buffer) => {
        const frames: Buffer[] = [];
        let start = 0;
        for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
          const line = chunk.subarray(start, end);
          frames.push(partialLineChunks.length > 0 ? Buffer.concat([...partialLineChunks.splice(0), line]) : line);
          start = end + 1;
        }
        if (start < chunk.length) partialLineChunks.push(chunk.subarray(start));
        if (frames.length > 0) onFrames(frames);
      });
      input.prependListener("end", () => {
        if (partialLineChunks.length > 0) onFrames([Buffer.concat(partialLineChunks)]);
        partialLineChunks = [];
      });
    },
  };
}
