import { createLiteral, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { reportUnreadTask, runsTask, runTaskSource } from "../tasks/task.ts";
import { runInEnvironment } from "./runner.ts";

type PackageScripts = ReadonlyMap<string, string>;

/** These options select the scripts of other packages. */
const WORKSPACE_OPTIONS = "--workspace --workspaces --filter --recursive --workspace-root";

/** The `scripts` of package.json or composer.json, if a probe read the file. */
export function readScripts(invocation: ProgramInvocation, manifest = "package.json"): PackageScripts | undefined {
  const text = invocation.hasOption(WORKSPACE_OPTIONS) ? undefined : invocation.getFileText(manifest);
  if (text === undefined) return undefined;
  try {
    const entries = Object.entries(JSON.parse(text.trim()).scripts ?? {});
    return new Map(entries.map(([name, script]) => [name, [script].flat().join(" && ")]));
  } catch {
    return undefined;
  }
}

/** Analyses the lifecycle scripts in `names` that the manifest defines. The package manager runs them implicitly. */
export function runLifecycleScripts(invocation: ProgramInvocation, names: string): void {
  const scripts = invocation.hasOption("--ignore-scripts") ? undefined : readScripts(invocation);
  for (const name of names.split(" ")) {
    const text = scripts?.get(name);
    if (text === undefined) continue;
    invocation.report(runsTask, [name]);
    runTaskSource(invocation, name, text);
  }
}

export function runScript(invocation: ProgramInvocation, name: Value, args: readonly Value[]): void {
  const text = name.known ? readScripts(invocation)?.get(name.text) : undefined;
  if (text === undefined) {
    reportUnreadTask(invocation, name, args);
    return;
  }
  runLifecycleScripts(invocation, `pre${name.text}`);
  invocation.report(runsTask, [name]);
  runTaskSource(invocation, name.text, text, args[0]?.text === "--" ? args.slice(1) : args);
  runLifecycleScripts(invocation, `post${name.text}`);
}

/** For commands such as `npm test`, where the subcommand names the script. */
export function createScriptHandler(name: string): (invocation: ProgramInvocation) => void {
  return (invocation) => runScript(invocation, createLiteral(name), invocation.operands);
}

/** Words that are far likelier to name a script than the program of the same name. */
const COMMON_SCRIPT_NAME =
  /^(?:test|build|dev|start|serve|watch|format|fmt|lint|check|clean|install|reset|migrate|deploy|release|publish|preview|compile|coverage|sync|env|link|list|generate|setup|update|open|stop|export|bundle|pack|package|docs?|storybook|types?)$/;

/** yarn, pnpm and bun run the script of that name, and fall back to an installed program. */
export function runScriptOrProgram(
  invocation: ProgramInvocation,
  [name, ...args]: readonly Value[] = invocation.operands,
): void {
  if (!name) return;
  const scripts = readScripts(invocation);
  const isProgram =
    !scripts?.has(name.text) && !COMMON_SCRIPT_NAME.test(name.text) && invocation.isKnownProgram(name.text);
  if (isProgram && !scripts) invocation.recordUnknown("development:unknown.maybeTask", { name: name.text });
  if (isProgram) runInEnvironment(invocation, [name, ...args]);
  else runScript(invocation, name, args);
}
