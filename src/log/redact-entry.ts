import { findSecrets, isSecretFieldName, REDACTION_MARK, redactSecrets } from "../analysis/secrets/redact.ts";
import type { LogEntry } from "./entry.ts";

/** A shorter value would match ordinary words, so it is redacted only where its context identifies it. */
const MIN_REPEATED_LENGTH = 4;
/** Enumerations that readers of the log rely on, which a password such as `high` must not change. */
const ENUMERATED_FIELDS = new Set(["risk", "kind", "locale", "sandbox", "sandbox_permissions", "tool"]);
const PASSWORD_PROMPT = /\b(?:sudo|su|ssh|ssh-add|scp|passwd|login|gpg|kinit)\b/;

type StringMapper = (text: string, key: string) => string;

function mapStrings<Data>(data: Data, mapper: StringMapper, key = ""): Data {
  if (typeof data === "string") return mapper(data, key) as Data;
  if (Array.isArray(data)) return data.map((element) => mapStrings(element, mapper, key)) as Data;
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([name, value]) => [name, mapStrings(value, mapper, name)]),
  ) as Data;
}

function collectSecretValues({ request, report }: LogEntry): string[] {
  const values: string[] = [];
  mapStrings([request, report.command, "command" in request ? request.command.join(" ") : ""], (text, key) => {
    if (isSecretFieldName(key)) values.push(text);
    for (const { start, end } of findSecrets(text)) values.push(text.slice(start, end));
    return text;
  });
  const isOneWord = request.tool === "write_stdin" && /^\S+\r?\n?$/.test(request.chars);
  if (isOneWord && PASSWORD_PROMPT.test(String(request.original_command))) values.push(request.chars.trim());
  return values.filter((value) => value.length >= MIN_REPEATED_LENGTH);
}

/** Redacts each secret value of the request wherever it recurs, as a report may quote it without its context. */
export function redactEntry(entry: LogEntry): LogEntry {
  const spellings = new Set(collectSecretValues(entry).flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]));
  const longestFirst = [...spellings].sort((first, second) => second.length - first.length);
  const { request, report, rationale } = entry;
  let isRedacted = false;
  const content = mapStrings({ request, report, rationale }, (text, key) => {
    const redacted = ENUMERATED_FIELDS.has(key)
      ? redactSecrets(text)
      : longestFirst.reduce((current, value) => current.replaceAll(value, REDACTION_MARK), redactSecrets(text));
    isRedacted ||= redacted !== text;
    return redacted;
  });
  return isRedacted ? { ...entry, ...content, redacted: true } : entry;
}
