import { defineEffect, withWording } from "../../../model/effects.ts";
import { AnalysisFailure } from "../../../model/limits.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { reportDestructiveVerb } from "../../../spec/unknown-program.ts";

export const runsTask = defineEffect("development:runsTask", "medium", "execution");
const probablyCleans = defineEffect("development:probablyCleans", "medium", "deletion");
const probablyDeploys = defineEffect("development:probablyShips", "high", "network_write");
const probablyDeletesData = defineEffect("development:probablyDeletesData", "high", "deletion");

const CLEAN_WORDS = createWordSet("clean distclean realclean clobber");
const DATABASE_WORDS = createWordSet("db database migrate migration migrations schema prisma");
const DATA_LOSS_WORDS = createWordSet(
  "reset drop wipe rollback undo revert down downgrade fresh flush clean truncate purge nuke",
);
const PREPARATION_WORDS = createWordSet("test check lint build notes prepare validate local help");
const REGENERABLE_WORDS = createWordSet(
  "unused imports comments snapshots cache modules dist coverage deps css pyc logs tmp venv",
);

/** Reports the probable effect of a task whose source is unavailable. */
export function inferEffectFromName(
  invocation: ProgramInvocation,
  name: Value,
  args: readonly Value[],
  cleans = probablyCleans,
): void {
  const parts = name.text.toLowerCase().split(/[-_:./]/);
  const hasAnyWord = (words: ReadonlySet<string>): boolean => parts.some((part) => words.has(part));
  // `make release` usually builds, and a package script of that name publishes.
  const isRelease = invocation.program !== "make" && /^release(?::|$)/.test(name.text);
  const isDeployment =
    isRelease || parts.includes("deploy") || parts.includes("publish") || /^(?:docker|image).push$/.test(name.text);
  if (parts.includes("dry") || args.some(({ text }) => text === "--dry-run" || text === "--help")) return;
  if (hasAnyWord(DATABASE_WORDS) && hasAnyWord(DATA_LOSS_WORDS)) invocation.report(probablyDeletesData, [name]);
  else if (hasAnyWord(CLEAN_WORDS)) invocation.report(cleans, [name]);
  else if (hasAnyWord(PREPARATION_WORDS)) return;
  else if (isDeployment) invocation.report(probablyDeploys, [name]);
  else if (!hasAnyWord(REGENERABLE_WORDS)) reportDestructiveVerb(invocation, [name, ...args]);
}

/** Reports a script or target whose source is unavailable. */
export function reportUnreadTask(invocation: ProgramInvocation, name: Value, args: readonly Value[] = []): void {
  invocation.report(runsTask, [name]);
  invocation.recordUnknownName("development:unknown.task", name.text);
  inferEffectFromName(invocation, name, args);
}

/** Reports a goal that a build tool's plug-in defines, not the project. */
export function reportPluginGoal(invocation: ProgramInvocation, name: Value): void {
  invocation.report(withWording(runsTask, "runsCode"), [name]);
  invocation.recordUnknown("development:unknown.program");
  inferEffectFromName(invocation, name, [], withWording(probablyCleans, "cleansPluginFiles"));
}

/** Analyses a task's shell source, unless the task is already on the call stack. */
export function runTaskSource(
  invocation: ProgramInvocation,
  name: string,
  text: string,
  args: readonly Value[] = [],
): void {
  const taskKey = [invocation.cwd.text, name, text].join("\0");
  invocation.runUnlessRecursive(taskKey, () => {
    try {
      invocation.runShell(args.length > 0 ? `${text} "$@"` : text, { parameters: [createLiteral(name), ...args] });
    } catch (error) {
      // A parse failure is rated like an unread task instead of failing the whole analysis.
      if (!(error instanceof AnalysisFailure)) throw error;
      invocation.recordUnknown("development:unknown.partOfTask", { name });
    }
  });
}
