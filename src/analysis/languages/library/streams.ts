// Data flow into objects: the stdin of a child process, a stream, an archive, a message or a form.

import { mergeTaint } from "../../model/value.ts";
import { type AbstractValue, createUnknown, deriveValue, toPlainValue } from "./abstract-value.ts";
import type { LibraryCall } from "./language.ts";
import { writeToStream } from "./library-functions.ts";

const INPUT_METHOD = /^(?:write|writelines|end|communicate|send|sendline)$/;
const INSERTION_METHOD = /^(?:add|append|attach|set|write|insert|file$|directory$|field$)/;
/** These configure a client. They do not add content to an object. */
const AUTHENTICATION_METHOD = /auth|credential|token|key|header|password|cert/i;

/** For a child process or its `stdin`: the function that analyses the process with the given input. */
function findInputWriter(stream: AbstractValue): AbstractValue["writeInput"] {
  return stream.writeInput ?? (stream.property === "stdin" ? stream.owner?.writeInput : undefined);
}

/** Evaluates a call that writes to the stdin of a child process. Returns `undefined` for any other call. */
export function callInputMethod({ receiver, args, getOption }: LibraryCall, method = ""): AbstractValue | undefined {
  const data = getOption("input") ?? args[0];
  return data && INPUT_METHOD.test(method) ? findInputWriter(receiver)?.(toPlainValue(data)) : undefined;
}

export function pipeStream(call: LibraryCall, source: AbstractValue, destination: AbstractValue): void {
  const writeInput = findInputWriter(destination);
  if (writeInput) writeInput(deriveValue([source]));
  else if (destination.qualifiedName === "Connection#") call.context.upload(destination, source);
  else writeToStream(call, destination, source);
}

/** Node's `pipeline(source, ...transforms, destination, callback)`. */
export function runPipeline(call: LibraryCall): void {
  const streams = call.args.flatMap((arg) => arg.items ?? (arg.definition || arg.fields ? [] : [arg]));
  pipeStream(call, deriveValue(streams.slice(0, -1)), streams.at(-1) ?? createUnknown());
}

/** After a method such as `append` or `set_content`, the receiver and its backing file hold the secrets of `data`. */
export function recordInsertion({ context, receiver }: LibraryCall, method: string, data: AbstractValue): void {
  const secrets = data.taint?.secrets;
  if (!secrets || !INSERTION_METHOD.test(method) || AUTHENTICATION_METHOD.test(method)) return;
  const { backingFile } = receiver;
  for (const container of [receiver, backingFile])
    if (container && !container.known && /[#)]$/.test(container.qualifiedName ?? ""))
      container.taint = mergeTaint(container.taint, { secrets });
  if (backingFile && (backingFile.known || backingFile.isPlainToken))
    context.recordContent(backingFile, deriveValue([context.getWrittenContent(backingFile), receiver]));
}
