import { defineEffect, runsProjectCode } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { changesRepository, rewritesHistory } from "./effects.ts";

const dropsPaths = defineEffect("git:dropsPaths", "high", "deletion");
const keepsOnlyPaths = defineEffect("git:keepsOnlyPaths", "high", "deletion");

/** A history filter ends with a checkout of the result, so what it filters out also leaves the working tree. */
export function reportFilteredPaths(invocation: ProgramInvocation): void {
  const paths = invocation.getOptionValues("--path --path-glob --path-regex --subdirectory-filter");
  const effect = invocation.hasOption("--invert-paths") ? dropsPaths : keepsOnlyPaths;
  if (paths.length > 0 || invocation.hasOption("--paths-from-file")) invocation.report(effect, paths);
}

const REMOVAL_BY_FILTER = [
  ["--index-filter", /^git rm ([\w ./*-]+)$/],
  // A tree filter runs in a temporary checkout, which plain relative paths do not leave.
  ["--tree-filter", /^rm((?: (?:-[rf]+|\w[\w-]*(?:[./][\w-]+)*\/?))+)$/],
] as const;

/** A filter that only removes paths removes them from the history, and so from the tracked working files. */
export function analyseRemovalFilters(invocation: ProgramInvocation): void {
  for (const [option, pattern] of REMOVAL_BY_FILTER) {
    for (const filter of invocation.getOptionValues(option)) {
      const words = filter.known ? pattern.exec(filter.text)?.[1]?.split(" ") : undefined;
      if (words)
        invocation.report(
          dropsPaths,
          words.filter((word) => /^[^-]/.test(word)),
        );
      else invocation.runShell(filter);
    }
  }
}

export const filterRepoSpec: Spec = {
  otherOptions: "value",
  options:
    "--path|--path-match= --path-glob= --path-regex= --subdirectory-filter= --paths-from-file=use --invert-paths",
  effects: [reportFilteredPaths, rewritesHistory],
  // These write under `.git` and run any callback.
  when: { "--dry-run --analyze": [changesRepository, runsProjectCode] },
};
