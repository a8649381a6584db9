import { predicateSchema } from "../../src/protocol/predicate.ts";
import { Mismatch } from "../assertions/mismatch.ts";

function findPredicates(value: unknown): unknown[] {
  if (predicateSchema.safeParse(value).success) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(findPredicates) : [];
}

function parseJsonInLine(line: string): unknown {
  try {
    return JSON.parse(line.slice(line.indexOf("{")));
  } catch {
    return undefined;
  }
}

/** The first predicate that was printed in a form that can be loaded, as a user would copy it into a file. */
export function findFirstSuggestion(shown: string): string {
  const [first] = shown.split("\n").map(parseJsonInLine).flatMap(findPredicates);
  if (!first)
    throw new Mismatch("No suggestion was printed in a loadable form", "code, ceiling and ttl_seconds", shown);
  return JSON.stringify(first);
}
