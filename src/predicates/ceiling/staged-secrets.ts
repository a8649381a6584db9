import type { Step } from "../../analysis/model/facts.ts";
import { ProbeBudget } from "../../analysis/probes/budget.ts";
import { Disk, requireResult } from "../../analysis/probes/disk.ts";
import { createGit } from "../../analysis/probes/git.ts";
import type { ProbeContext } from "../../analysis/probes/probe-context.ts";
import { holdsSecret, listUnstagedFiles, MAX_STAGED_FILES } from "../../analysis/probes/staging.ts";
import { compareIndex, findWorktree } from "../../analysis/probes/worktree.ts";
import { classifyFile } from "../../analysis/secrets/file-kinds.ts";
import type { CommandRequest } from "../service.ts";
import { classifyArguments } from "./arguments.ts";

/** The absolute paths that `git add` or `git commit` may record. Throws if git can't list them. */
async function listRecordedFiles(probeContext: ProbeContext, step: Step): Promise<string[]> {
  const argv = step.argv.map((word) => word ?? "");
  const classified = classifyArguments(argv, false);
  const operands = classified.flatMap(({ type, word }) => (type === "operand" ? word : []));
  const isUnderstood = /^(?:add|commit)$/.test(argv[1] ?? "") && classified.every(({ type }) => type !== "unknown");
  const isAdd = argv[1] !== "commit";
  const pathspecs = isUnderstood && isAdd && operands.length > 0 ? operands : [":/"];
  const isIndexOnly =
    isUnderstood && !isAdd && operands.length === 0 && !classified.some(({ word }) => /^--?a/.test(word));
  const directory = step.cwd ?? "/";
  const root = requireResult(await findWorktree(probeContext, directory));
  const [staged, unstaged] = await Promise.all([
    compareIndex(probeContext, root, directory, "HEAD", pathspecs),
    isIndexOnly ? [] : Array.fromAsync(listUnstagedFiles(probeContext, root, directory, pathspecs, isAdd)),
  ]);
  const paths = [...requireResult(staged)].flatMap(([path, { status }]) => (status === "D" ? [] : path));
  return [...paths, ...unstaged];
}

/** Whether the command may stage or commit a secret that it doesn't name, as `git add -A` does. True if unchecked. */
export async function mayCommitSecret({ facts, surroundings }: CommandRequest): Promise<boolean> {
  const steps = facts.steps.filter(({ argv }) => argv[0] === "git" && /^(?:add|stage|commit)$/.test(argv[1] ?? ""));
  if (steps.length === 0) return false;
  const budget = new ProbeBudget();
  try {
    const disk = new Disk(budget);
    const probeContext = { disk, git: createGit(disk, surroundings) };
    for (const paths of await Promise.all(steps.map((step) => listRecordedFiles(probeContext, step)))) {
      if (paths.length > MAX_STAGED_FILES) return true;
      for (const path of paths) {
        // The index may hold a secret file that is gone from the worktree.
        const isSecretFile = classifyFile(path, surroundings.home) === "secret";
        if (isSecretFile || (await holdsSecret(disk, path, surroundings.home))) return true;
      }
    }
    return false;
  } catch {
    return true;
  } finally {
    budget.end();
  }
}
