import { readScript } from "./script/read-script.ts";
import { type CodeModeValue, getProperty, parseJson, UNKNOWN } from "./script/value.ts";

/** An item of the conversation, as raw events and the transcript have it. */
export interface ToolCallItem {
  type?: string;
  name?: string;
  namespace?: string | null;
  call_id?: string;
  arguments?: string;
  input?: string;
  output?: string | { text?: string }[];
}

interface PendingCall {
  item: ToolCallItem;
  /** Set once a script has yielded, and keeps running. */
  cellId?: string;
  /** The result of `readScript`. */
  values?: CodeModeValue[];
}

function parseArguments({ arguments: json = "" }: ToolCallItem): CodeModeValue {
  try {
    return parseJson(json);
  } catch {
    return UNKNOWN;
  }
}

/** The model's calls in one turn that can still raise an approval. A script keeps its turn's id after the turn ends. */
export class PendingCalls {
  private calls: PendingCall[] = [];

  get hasScript(): boolean {
    return this.calls.some(({ item }) => item.type === "custom_tool_call");
  }

  recordItem(item: ToolCallItem): void {
    if (item.type === "function_call" || (item.type === "custom_tool_call" && item.name === "exec")) {
      this.calls.push({ item });
    }
    // An output with a name is the script's own text, from `notify`.
    if (item.type === "function_call_output" || (item.type === "custom_tool_call_output" && !item.name)) {
      this.recordOutput(item);
    }
  }

  /** The arguments of the `exec_command` calls that can be behind an approval. A hook has no `itemId`. */
  listCandidates(itemId?: string): CodeModeValue[] {
    const directCalls = this.calls.filter(({ item }) => item.type === "function_call" && item.call_id === itemId);
    return (directCalls.length > 0 ? directCalls : this.calls).flatMap((call) => {
      const { item } = call;
      if (item.type === "custom_tool_call") {
        call.values ??= readScript(item.input ?? "");
        return call.values;
      }
      if (item.name !== "exec_command") return directCalls.length > 0 ? [UNKNOWN] : [];
      return [parseArguments(item)];
    });
  }

  private recordOutput({ call_id: callId, output }: ToolCallItem): void {
    const [call, duplicate] = this.calls.filter(({ item }) => item.call_id === callId);
    // With a reused id, it isn't known which call has ended.
    if (!call || duplicate || call.cellId !== undefined) return;
    // The engine writes the first line, and the script what follows.
    const [status = ""] = (typeof output === "string" ? output : (output?.[0]?.text ?? "")).split("\n", 1);
    if (call.item.type === "custom_tool_call" && !/^Script (completed|failed|terminated)$/.test(status)) {
      call.cellId = /^Script running with cell ID (.+)$/.exec(status)?.[1] ?? "";
      return;
    }
    // "Script failed" is also the answer to a `wait` that itself failed.
    const endsCell =
      call.item.name === "wait" && !call.item.namespace && /^Script (completed|terminated)$/.test(status);
    const endedCellId = endsCell && getProperty(parseArguments(call.item), "cell_id");
    this.calls = this.calls.filter((other) => other !== call && !(endedCellId && other.cellId === endedCellId));
  }
}
