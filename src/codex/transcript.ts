import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { PendingCalls, type ToolCallItem } from "./tool-calls/pending-calls.ts";
import type { SandboxSettings } from "./tool-calls/sandbox-level.ts";

const CHUNK_BYTES = 256 * 1024;
const MAX_BYTES = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** What a hook's input, or the engine's events, leave out. Codex doesn't promise the transcript's format, so any of it may be absent. */
export interface TranscriptState {
  userText?: string;
  /** What the agent last said in this turn. */
  agentText?: string;
  /** The settings with which the turn started. */
  settings?: SandboxSettings;
  /** Absent unless the whole turn was read. */
  calls?: PendingCalls;
}

interface TranscriptEntry {
  type?: string;
  payload: ToolCallItem & {
    turn_id?: string;
    approval_policy?: unknown;
    sandbox_policy?: { type?: string };
    item?: { type?: string; content?: { text?: string }[] };
  };
}

/** Yields the terminated lines in the last `MAX_BYTES` of a file, last first. */
function* readLinesBackwards(path: string): Generator<string> {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    let buffer = Buffer.alloc(0);
    for (let position = size; position > 0 && size - position < MAX_BYTES;) {
      // The chunk grows with an incomplete line, so that a long line is copied a bounded number of times.
      const chunk = Buffer.alloc(Math.min(position, Math.max(CHUNK_BYTES, buffer.length)));
      position -= chunk.length;
      readSync(file, chunk, 0, chunk.length, position);
      buffer = Buffer.concat([chunk, buffer]);
      while (buffer.length > 0) {
        const start = buffer.subarray(0, -1).lastIndexOf(NEWLINE) + 1;
        if (start === 0 && position > 0) break;
        if (buffer.at(-1) === NEWLINE) yield buffer.toString("utf8", start);
        buffer = buffer.subarray(0, start);
      }
    }
  } finally {
    closeSync(file);
  }
}

/** Reads back from the end of Codex's transcript to the start of the turn `turnId`, or of the last turn. */
export function readTranscript(path: string | null | undefined, turnId: string | undefined): TranscriptState {
  const state: TranscriptState = {};
  const items: ToolCallItem[] = [];
  try {
    for (const line of path ? readLinesBackwards(path) : []) {
      if (!line.trim()) continue;
      const { type, payload }: TranscriptEntry = JSON.parse(line);
      const { item, turn_id: entryTurnId } = payload ?? {};
      const isThisTurn = turnId === undefined || entryTurnId === turnId;
      const getText = (): string | undefined => item?.content?.map((part) => part.text).join("\n");
      if (item?.type === "AgentMessage" && state.userText === undefined) state.agentText ??= getText();
      if (item?.type === "UserMessage") state.userText ??= getText();
      if (type === "response_item" && payload.call_id !== undefined) items.push(payload);
      if (type === "turn_context" && isThisTurn) {
        state.settings ??= { sandboxType: payload.sandbox_policy?.type, approvalPolicy: payload.approval_policy };
      }
      if (payload?.type !== "task_started" || !isThisTurn) continue;
      state.calls = new PendingCalls();
      for (const call of items.reverse()) state.calls.recordItem(call);
      break;
    }
  } catch {
    // An ephemeral thread has no transcript, and a malformed line may have been a call.
  }
  return state;
}
