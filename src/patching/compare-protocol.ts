import { type NotificationMethod, USED_METHODS } from "../codex/engine/methods.ts";
import { USED_FIELDS } from "./used-fields.ts";

interface JsonSchema {
  definitions?: Record<string, JsonSchema> & { v2?: Record<string, JsonSchema> };
  properties?: Record<string, JsonSchema>;
  required?: string[];
  oneOf?: JsonSchema[];
  enum?: string[];
}

export interface ProtocolChange {
  part: string;
  change: "missing" | "changed" | "new";
  /** The gate can't work without this part. */
  fatal: boolean;
}

/** The JSON schema omits these methods from `ServerNotification`, but defines the types of their params. */
const RAW_NOTIFICATION_TYPES: Partial<Record<NotificationMethod, string>> = {
  "rawResponse/completed": "RawResponseCompletedNotification",
  "rawResponseItem/completed": "RawResponseItemCompletedNotification",
};

function splitWords(text: string): string[] {
  return text.split(/\s+/);
}

/** Serialises `schema` without its descriptions and titles. */
function serializeSchema(schema: unknown): string {
  return JSON.stringify(schema, (key, value) =>
    /^(description|title)$/.test(key) && typeof value === "string" ? undefined : value,
  );
}

function getDefinition({ definitions }: JsonSchema, name: string): JsonSchema | undefined {
  return definitions?.[name] ?? definitions?.v2?.[name];
}

function listMethods(protocol: JsonSchema, union: string): string[] {
  const methods =
    getDefinition(protocol, union)?.oneOf?.flatMap((variant) => variant.properties?.method?.enum ?? []) ?? [];
  if (union !== "ServerNotification") return methods;
  const rawMethods = Object.entries(RAW_NOTIFICATION_TYPES).filter(([, type]) => getDefinition(protocol, type));
  return [...methods, ...rawMethods.map(([method]) => method)];
}

/** The serialised schema of each part that the gate uses, by name. */
export function getUsedParts(protocol: unknown): Map<string, string> {
  const parts = new Map<string, string>();
  for (const [union, used] of Object.entries<readonly string[]>(USED_METHODS)) {
    // Every request of the engine counts: a new one may be a new kind of approval.
    const isWatched = (method: string): boolean => union === "ServerRequest" || used.includes(method);
    for (const method of listMethods(protocol as JsonSchema, union).filter(isWatched)) parts.set(method, union);
  }
  for (const [type, used] of Object.entries(USED_FIELDS)) {
    const { properties = {}, required = [], ...rest } = getDefinition(protocol as JsonSchema, type) ?? {};
    if (used === "*" && Object.keys(rest).length > 0) parts.set(type, serializeSchema(rest));
    for (const [field, schema] of Object.entries(properties)) {
      if (used === "*" || splitWords(used).includes(field))
        parts.set(`${type}.${field}`, serializeSchema([required.includes(field), schema]));
    }
  }
  return parts;
}

/** The parts that are listed by name. Those under a `*` are only compared. */
export function listRequiredParts(): string[] {
  const fields = Object.entries(USED_FIELDS).flatMap(([type, used]) =>
    used === "*" ? [] : splitWords(used).map((field) => `${type}.${field}`),
  );
  return [...Object.values(USED_METHODS).flat(), ...fields];
}

export function compareProtocols(pinned: unknown, other: unknown): ProtocolChange[] {
  const [before, after] = [getUsedParts(pinned), getUsedParts(other)];
  const required = listRequiredParts();
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((part) => before.get(part) !== after.get(part))
    .map((part) => ({
      part,
      change: !after.has(part) ? "missing" : before.has(part) ? "changed" : "new",
      fatal: !after.has(part) && required.includes(part),
    }));
}
