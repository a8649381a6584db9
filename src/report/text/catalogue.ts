import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../platform/package-root.ts";
import { selectPluralForm } from "./plural.ts";

export const DEFAULT_LOCALE = "en";
const MAX_CACHED_TEMPLATES = 5000;
const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/;

/** A message's literal text at the even indexes, and the names of its `{{placeholders}}` at the odd ones. */
export type Template = readonly string[];

let locales: readonly string[] | undefined;
/** By locale and namespace. */
const namespaces = new Map<string, object>();
/** By locale, count and key. */
const templates = new Map<string, Map<number | undefined, Map<string, Template | undefined>>>();
let cachedTemplateCount = 0;

/** Every directory in locales/ is a language. */
export function listLocales(): readonly string[] {
  locales ??= readdirSync(join(packageRoot, "locales"))
    .filter((name) => !name.startsWith("."))
    .sort();
  return locales;
}

export function readNamespace<Content = object>(locale: string, namespace: string): Partial<Content> {
  try {
    return JSON.parse(readFileSync(join(packageRoot, "locales", locale, `${namespace}.json`), "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return {};
    throw error;
  }
}

/** Plural rules take milliseconds to load, and most messages have no use for them. */
const loadPluralSelector = () => selectPluralForm;

function findTemplate(key: string, locale: string, count: number | undefined): string | undefined {
  if (!listLocales().includes(locale)) return undefined;
  const [namespace = "", name = ""] = key.split(":");
  const messages = namespaces.getOrInsertComputed(`${locale}/${namespace}`, () => readNamespace(locale, namespace));
  const getMessage = (suffix: string): unknown =>
    (name + suffix).split(".").reduce<unknown>((tree, part) => (tree as Record<string, unknown>)?.[part], messages);
  const template = getMessage("_other")
    ? loadPluralSelector()(messages, key, locale, count)
    : (count === 0 && getMessage("_zero")) || getMessage("");
  return typeof template === "string" && template !== "" ? template : undefined;
}

const createMap = <Key, Value>(): Map<Key, Value> => new Map();

/** The message `key`, in English where the language lacks it. */
export function getTemplate(key: string, locale: string, count?: number): Template | undefined {
  if (cachedTemplateCount >= MAX_CACHED_TEMPLATES) {
    templates.clear();
    cachedTemplateCount = 0;
  }
  // One joined key would have to be built and hashed for each of a report's forty messages.
  const templatesByKey = templates.getOrInsertComputed(locale, createMap).getOrInsertComputed(count, createMap);
  return templatesByKey.getOrInsertComputed(key, () => {
    cachedTemplateCount++;
    return (findTemplate(key, locale, count) ?? findTemplate(key, DEFAULT_LOCALE, count))?.split(PLACEHOLDER);
  });
}
