import type { ProbeContext } from "./probe-context.ts";

export type GitOperandType = "revision" | "path";

/** How git reads `operand` in the directory `path` without `--`. A revision takes precedence over a tracked path. */
export async function probeGitOperand(
  { git }: ProbeContext,
  { path, operand }: { path: string; operand: string },
): Promise<GitOperandType | null> {
  const trackedFiles = await git(path, ["ls-files", "-z", "--", operand]);
  if (trackedFiles === undefined) return null;
  // It may also be a remote branch, or one that an earlier step creates.
  if (trackedFiles === "") return "revision";
  return (await git(path, ["rev-parse", "--verify", "--quiet", "--end-of-options", operand])) ? "revision" : "path";
}
