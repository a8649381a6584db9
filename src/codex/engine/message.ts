export type RequestId = string | number;

export interface RpcMessage {
  id?: RequestId;
  method?: string;
  params?: object;
  result?: object;
  error?: { code: number; message: string; data?: unknown };
}

/** One side of the relay. A frame is one JSON-RPC message, without its line terminator. */
export interface Peer {
  /** Returns false to signal backpressure until `onDrain`. */
  send(frames: readonly Buffer[]): boolean;
  pause(): void;
  resume(): void;
  listen(listener: { onFrames(frames: Buffer[]): void; onDrain(): void }): void;
}

export class RpcError extends Error {
  readonly error: NonNullable<RpcMessage["error"]>;

  constructor(error: NonNullable<RpcMessage["error"]>) {
    super(error.message);
    this.error = error;
  }
}

const LONG_INTEGER = /[:,[]-?\d{16,}[,}\]]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An integer that a double would round, such as an id in a tool call, is kept as a string of its digits. */
function quoteLongIntegers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

/** Anything but a JSON object decodes as an empty message, and is relayed for the receiver to reject. */
export function decodeMessage(frame: Buffer): RpcMessage {
  const json = frame.toString();
  try {
    return JSON.parse(LONG_INTEGER.test(json) ? quoteLongIntegers(json) : json) ?? {};
  } catch {
    return {};
  }
}

export function encodeMessage(message: RpcMessage): Buffer {
  // The engine drops a whole message that holds half of a surrogate pair.
  const json = JSON.stringify(message).replace(/\\\\|\\ud[89a-f]\w\w/g, (escapeSequence) =>
    escapeSequence.length > 2 ? "\ufffd" : escapeSequence,
  );
  return Buffer.from(json);
}
