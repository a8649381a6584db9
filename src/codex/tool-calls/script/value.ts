/** A value that exists only at run time. If it is a string, it starts with `prefix`. */
export class UnknownValue {
  readonly prefix: string;

  constructor(prefix = "") {
    this.prefix = prefix;
  }
}

export const UNKNOWN: UnknownValue = new UnknownValue();
export const UNKNOWN_NUMBER: UnknownValue = new UnknownValue();

type Primitive = string | number | boolean | null | undefined;

/** A Map stands for a plain object, and has all of its keys. */
export type CodeModeValue = Primitive | UnknownValue | CodeModeValue[] | Map<string, CodeModeValue>;

/** An array method can write these keys on any object that has it as a property. */
const ARRAY_KEY = /^(\d+|length)$/;

export function isPrimitive(value: CodeModeValue): value is Primitive {
  return value === null || typeof value !== "object";
}

/** Converts `parts` to strings and concatenates them. */
export function concatenate(parts: CodeModeValue[]): CodeModeValue {
  let text = "";
  for (const part of parts) {
    if (!isPrimitive(part)) return new UnknownValue(text);
    text += part;
  }
  return text;
}

export function parseJson(json: string): CodeModeValue {
  return JSON.parse(json, (_, value) =>
    isPrimitive(value) || Array.isArray(value) ? value : new Map(Object.entries(value)),
  );
}

/** Undefined if any part of `value` is unknown. */
export function formatJson(value: CodeModeValue): string | undefined {
  let isKnown = true;
  const json = JSON.stringify(value, (_, part) => {
    isKnown &&= !(part instanceof UnknownValue);
    return part instanceof Map ? Object.fromEntries(part) : part;
  });
  return isKnown ? json : undefined;
}

export function getProperty(object: CodeModeValue, key: CodeModeValue): CodeModeValue {
  if (Array.isArray(object)) return key === "length" ? object.length : typeof key === "number" ? object[key] : UNKNOWN;
  if (!(object instanceof Map) || !isPrimitive(key)) return UNKNOWN;
  const name = String(key);
  return name in Object.prototype || ARRAY_KEY.test(name) ? UNKNOWN : object.get(name);
}
