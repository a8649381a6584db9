import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import type { Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";

const MAX_YAML_CHARACTERS = 256 << 10;
/** The weighted number of alias uses in one document, which stops an exponential expansion. */
const MAX_ALIAS_COUNT = 10_000;
const MAX_CACHED_TEXTS = 16;

export type YamlMapping = Readonly<Record<string, unknown>>;

/** Each probe round analyses the same files again. */
const parsedTexts = new Map<string, YamlMapping[] | undefined>();

export function toMapping(node: unknown): YamlMapping {
  return typeof node === "object" && node !== null && !Array.isArray(node) ? (node as YamlMapping) : {};
}

/** A sequence's items, or a single node as a list of one. */
export function toList(node: unknown): readonly unknown[] {
  return Array.isArray(node) ? node : node === undefined || node === null ? [] : [node];
}

export function toStrings(node: unknown): string[] {
  return toList(node).flatMap((item) => (typeof item === "object" ? [] : [String(item)]));
}

/** Compose and Kubernetes also accept the booleans of YAML 1.1. */
export function isTrue(node: unknown): boolean {
  return /^(?:true|yes|on|y)$/i.test(toStrings(node)[0] ?? "");
}

function parseDocuments(text: string): YamlMapping[] | undefined {
  const { parseAllDocuments }: typeof Yaml = createRequire(import.meta.filename)("yaml");
  try {
    const documents = parseAllDocuments(text, {
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    return documents.map((document) => toMapping(document.toJS({ maxAliasCount: MAX_ALIAS_COUNT })));
  } catch {
    // Too many aliases, an alias without an anchor, or nesting that exhausts the stack.
    return undefined;
  }
}

/** The documents in `text`; `undefined` if it is malformed or exceeds a limit. */
export function parseYaml(context: Context, text: string): YamlMapping[] | undefined {
  if (text.length > MAX_YAML_CHARACTERS) return undefined;
  context.consumeBudget("words", text.length);
  if (parsedTexts.size >= MAX_CACHED_TEXTS && !parsedTexts.has(text)) parsedTexts.clear();
  if (!parsedTexts.has(text)) parsedTexts.set(text, parseDocuments(text));
  return parsedTexts.get(text);
}

/** The text of the file at `path`, or of stdin for `-`. A here-document keeps its variables as written. */
export function getInputText(context: Context, path: Value): string | undefined {
  if (path.text !== "-") return context.getFileText(path);
  const { stdin } = context;
  if (!stdin || stdin.parts || stdin.taint?.downloads) return undefined;
  if (stdin.known || stdin.text.trim().includes("\n")) return stdin.text;
  // The content of a file that was piped or redirected in is named by its path.
  return /^[$`]/.test(stdin.text) ? undefined : context.getFileText(stdin.text);
}

export function recordUnreadFile(context: Context, path: Value): void {
  if (path.text === "-") context.recordUnknown("infrastructure:unknown.input");
  else context.recordUnknown("infrastructure:unknown.definition", { path: path.text });
}
