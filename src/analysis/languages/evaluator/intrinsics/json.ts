import { createLiteral } from "../../../model/value.ts";
import { createUnknown } from "../../library/abstract-value.ts";
import { createListObject, createObject, UNKNOWN_KEY } from "../objects.ts";
import type { Intrinsic, ScriptRuntime } from "../runtime.ts";
import type { ScriptValue } from "../values.ts";

const MAX_DEPTH = 4;

/** A file can change before the script reads it, so its data names paths but decides no condition. */
function convertData(runtime: ScriptRuntime, data: unknown, depth: number): ScriptValue {
  if (typeof data === "string") return createLiteral(data);
  if (typeof data !== "object" || data === null || depth >= MAX_DEPTH) return createUnknown();
  const convert = (member: unknown): ScriptValue => convertData(runtime, member, depth + 1);
  if (Array.isArray(data))
    return createListObject(runtime, data.length > 0 ? data.map(convert) : [createUnknown()], false);
  const entries = Object.entries(data).map(([key, member]) => [key, convert(member)] as const);
  const object = createObject(
    runtime,
    "dict",
    entries.filter(([key]) => key !== UNKNOWN_KEY && !key.startsWith("<")),
  );
  if (object.table) runtime.store.open(object.table);
  return object;
}

export const parseJson: Intrinsic = (runtime, { args: [source] }) => {
  if (!source?.known || source.taint?.secrets) return undefined;
  let data: unknown;
  try {
    data = JSON.parse(source.text);
  } catch {
    return undefined;
  }
  return convertData(runtime, data, 0);
};
