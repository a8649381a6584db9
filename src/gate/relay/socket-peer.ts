import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import type { Peer } from "../../codex/engine/message.ts";

/** A peer with one message per WebSocket frame. `socket` is the underlying stream. */
export function createSocketPeer(webSocket: WebSocket, socket: Duplex): Peer {
  // An error is followed by `close`.
  webSocket.on("error", () => {});
  return {
    send(frames) {
      socket.cork();
      for (const frame of frames) webSocket.send(frame, { binary: false });
      socket.uncork();
      return !socket.writableNeedDrain;
    },
    pause: () => webSocket.pause(),
    resume: () => webSocket.resume(),
    listen({ onFrames, onDrain }) {
      socket.on("drain", onDrain);
      webSocket.on("message", (frame: Buffer) => onFrames([frame]));
    },
  };
}
