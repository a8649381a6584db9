import { relative, sep } from "node:path";
import type { Phrase } from "../../analysis/model/facts.ts";
import { isWithinNative } from "../../platform/path-containment.ts";
import type { Ceiling, CommandClass } from "../../protocol/predicate.ts";
import { formatMessage } from "../../report/index.ts";
import { findProgramProfile, type ProgramFamily } from "../ceiling/programs.ts";

export type PredicateTranslator = (name: string, values?: Phrase["values"]) => string;

export function createTranslator(locale: string): PredicateTranslator {
  return (name, values) => formatMessage({ key: `predicates:${name}`, values }, locale);
}

export function toDisplayPath(path: string, cwd: string): string {
  return isWithinNative(path, cwd) ? `.${sep}${relative(cwd, path)}` : path;
}

/** Rounds up, so that the lifetime is never understated. */
export function formatDuration(seconds: number, translate: PredicateTranslator): string {
  if (seconds >= 3600 && seconds % 3600 === 0) return translate("hours", { number: seconds / 3600 });
  if (seconds >= 120 || seconds === 60) return translate("minutes", { number: Math.ceil(seconds / 60) });
  return translate("seconds", { number: Math.ceil(seconds) });
}

export function getCeilingSandbox({ sandbox }: Ceiling): string {
  return sandbox === "unknown" ? "outside" : sandbox;
}

/** Which sentence describes a ceiling. Prefixes of several families get the most general one. */
export function getCeilingKind(
  ceiling: Ceiling,
): ProgramFamily | CommandClass | "exact" | "redirected" | "typed" | "other" {
  if (ceiling.exact !== undefined) return "exact";
  if (ceiling.class) return ceiling.class;
  const [family, ...others] = new Set(ceiling.prefixes.map((prefix) => findProgramProfile(prefix)?.program.family));
  if (!family || others.length > 0) return "other";
  if (family === "clean" && ceiling.extensions) return "typed";
  const flags = [...(ceiling.flags ?? []), ...ceiling.prefixes.flat().filter((word) => word.startsWith("-"))];
  if (family === "fetch" && flags.length > 0) {
    return flags.every((flag) => flag === "-L" || flag === "--location") ? "redirected" : "other";
  }
  return family === "push" && flags.length > 0 ? "other" : family;
}

/** The leading words of the commands that `ceiling` admits. The class `checks` has none. */
export function getCeilingPrefixes(ceiling: Ceiling): string[][] {
  if (!ceiling.class || ceiling.exact !== undefined) return ceiling.prefixes;
  if (ceiling.class === "commit") return ["git add", "git commit"].map((command) => command.split(" "));
  return ceiling.class === "reads" && ceiling.service ? [[ceiling.service]] : [];
}

/** The values that the sentences about a ceiling may use. */
export function getMessageValues(ceiling: Ceiling, formatPath = toDisplayPath): Record<string, string | string[]> {
  const withEmptyMarker = (names: string[]): string | string[] => (names.length > 0 ? names : "∅");
  const namedRemotes = ceiling.prefixes.flatMap((prefix) => prefix.slice(2, 3));
  return {
    commands: withEmptyMarker(getCeilingPrefixes(ceiling).map((prefix) => prefix.join(" "))),
    extensions: withEmptyMarker((ceiling.extensions ?? []).map((extension) => `*${extension}`)),
    folders: withEmptyMarker(ceiling.folders.map((directory) => formatPath(directory, ceiling.cwd))),
    hosts: withEmptyMarker(ceiling.hosts),
    branches: withEmptyMarker(ceiling.branches),
    remotes: withEmptyMarker([...(ceiling.remotes ?? []), ...namedRemotes]),
  };
}

/** Git hooks are pinned, but the programs and tests that they run are not. */
export function runsEditableCode(ceiling: Ceiling): boolean {
  const hasHooks = Object.entries(ceiling.pins ?? {}).some(
    ([path, pin]) => pin !== "absent" && /hooks$|\.husky\b/.test(path),
  );
  return ceiling.effects.includes("execution") || (hasHooks && ceiling.class !== "reads");
}
