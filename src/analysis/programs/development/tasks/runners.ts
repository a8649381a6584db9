import { editsFiles, inspects, installs, runsProjectCode, withWording } from "../../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { reportHeuristicEffects, runsUnknown } from "../../../spec/unknown-program.ts";
import { runPythonTask } from "../../interpreters/python-tasks.ts";
import { defineDryRun, mayRunProjectCode } from "../dry-run.ts";
import { configures, installsGlobally, publishesPackage, storesLogin } from "../packages/effects.ts";
import { publishSpec } from "../packages/install.ts";
import { runInEnvironment } from "../packages/runner.ts";
import { runScript } from "../packages/scripts.ts";
import { cleansBuild, editsSources, scaffolds } from "../tools/effects.ts";
import { parseJustfile } from "./justfile.ts";
import { parseMakefile } from "./makefile.ts";
import { readFirstFile, runRecipe } from "./recipes.ts";
import { inferEffectFromName, reportUnreadTask } from "./task.ts";

const isAssignment = ({ text }: Value): boolean => /^[\w-]+=/.test(text);

function parseOverrides(invocation: ProgramInvocation): Map<string, string> {
  return new Map(
    invocation.operands
      .filter(isAssignment)
      .map(({ text }) => [text.slice(0, text.indexOf("=")), text.slice(text.indexOf("=") + 1)]),
  );
}

function analyseMake(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("--file");
  // `-j 4` is read as an option without a value.
  const goals = invocation.operands.filter(
    (word) => !isAssignment(word) && !/^(?:\d+|\$\((?:nproc|sysctl|getconf).*)$/.test(word.text),
  );
  const text =
    file?.text === "-"
      ? invocation.checkCode(invocation.read(file))
      : readFirstFile(invocation, file ? [file] : ["GNUmakefile", "makefile", "Makefile"]);
  const recipes = text === undefined ? undefined : parseMakefile(text, parseOverrides(invocation));
  for (const { text: line } of invocation.getOptionValues("--eval"))
    invocation.recordUnknown("development:unknown.partOfTask", { name: line });
  if (goals.length === 0) runRecipe(invocation, recipes);
  for (const goal of goals) runRecipe(invocation, recipes, goal);
  if (!recipes && goals.some((goal) => goal.text === "install"))
    invocation.report({ ...withWording(installsGlobally, "probablyInstalls"), kinds: ["install"] });
}

function analyseJust(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("--justfile");
  const text = readFirstFile(invocation, file ? [file] : ["justfile", "Justfile", ".justfile"]);
  const recipes = text === undefined ? undefined : parseJustfile(text, parseOverrides(invocation));
  const words = invocation.operands;
  let goalIndex = words.findIndex((word) => !isAssignment(word));
  if (goalIndex < 0) runRecipe(invocation, recipes);
  while (goalIndex >= 0 && goalIndex < words.length) {
    const goal = words[goalIndex] as Value;
    const endIndex = goalIndex + 1 + (recipes?.arities.get(goal.text) ?? words.length);
    runRecipe(invocation, recipes, goal, words.slice(goalIndex + 1, endIndex));
    goalIndex = endIndex;
  }
}

/** Taskwarrior's program is also called `task`. With one of its commands or attributes, either may be meant. */
const TASKWARRIOR_WORD =
  /^(?:\d+|add|annotate|delete|done|list|modify|next|reports|burndown\..*|(?:due|priority|project):.*|\+.+)$/;

function analyseTasks(invocation: ProgramInvocation): void {
  const names = invocation.operands.slice(0, invocation.parsed.separator).filter((word) => !isAssignment(word));
  const taskNames = [...names, ...invocation.getOptionValues("--target")];
  if (invocation.program === "task" && names.some(({ text }) => TASKWARRIOR_WORD.test(text))) {
    reportHeuristicEffects(invocation, names);
    invocation.recordUnknown("development:unknown.program");
    for (const name of names) inferEffectFromName(invocation, name, []);
    return;
  }
  for (const name of taskNames.length > 0 ? taskNames : [createLiteral("default")])
    if (!runPythonTask(invocation, name)) reportUnreadTask(invocation, name);
}

/** With `--dry=json` or `--graph`, the tasks are only planned. */
function analyseMonorepoTasks(invocation: ProgramInvocation): void {
  const graphFile = invocation.getOptionValue("--graph");
  const printsGraph = invocation.program === "turbo" && invocation.hasOption("--graph");
  if (printsGraph && graphFile) invocation.overwrite(graphFile);
  if (printsGraph || /^(?:json|text)$/.test(invocation.getOptionValue("--dry-run")?.text ?? ""))
    invocation.report(mayRunProjectCode);
  else analyseTasks(invocation);
}

function analyseConcurrently(invocation: ProgramInvocation): void {
  for (const command of invocation.operands)
    invocation.runShell({ ...command, text: command.text.replace(/^(p?npm|yarn|bun):/, "$1 run ") });
}

export const taskRunners: ProgramTable = {
  "make gmake": {
    options: `-C|--directory=cwd -f|--file|--makefile= -j|--jobs=? -l|--load-average=? -n|--dry-run|--just-print|--recon
      -B|--always-make -k|--keep-going -s|--silent|--quiet -i|--ignore-errors -q|--question -p|--print-data-base -I= -o= -W=
      -w|--print-directory --no-print-directory -O|--output-sync=? -E|--eval= --debug=? --trace -[derRSt] -v|--version`,
    effects: analyseMake,
    // Even a dry run runs the Makefile's `$(shell ...)` parts.
    when: { "--dry-run --question": runsProjectCode, "--version": inspects },
  },
  just: {
    options: `-f|--justfile= -d|--working-directory=cwd -l|--list -s|--show= --summary --dump -n|--dry-run -q|--quiet --yes
      -v|--verbose -u|--unsorted --unstable --fmt --check --init -e|--edit -c|--command`,
    stopAtOperand: true,
    dryRun: "--dry-run",
    effects: analyseJust,
    when: {
      "--list --show --summary --dump": inspects,
      "--fmt": (invocation) => invocation.report(invocation.hasOption("--check") ? runsUnknown : editsSources),
      "--init": scaffolds,
      "--edit": editsFiles,
      "--command": (invocation) => runInEnvironment(invocation),
    },
  },
  "task invoke poe gulp grunt mage fab": {
    otherOptions: "value",
    options: "--dry -l|--list --list-all --tasks -f|--force -p|--parallel -s|--silent -v|--verbose",
    effects: analyseTasks,
    when: { "--dry --list --list-all --tasks": runsProjectCode },
  },
  "turbo nx": {
    otherOptions: "value",
    options:
      "-t|--target|--targets=... --force --parallel=? --continue --dry-run|--dry=? --all --skip-nx-cache --graph=?",
    ...defineDryRun(),
    commands: {
      "run run-many affected watch": analyseMonorepoTasks,
      "reset prune daemon": cleansBuild,
      "show graph report ls list": runsProjectCode,
      "generate g migrate format": editsSources,
      "login logout": storesLogin,
      "link unlink": configures,
      release: publishesPackage,
      "*": (invocation) => reportUnreadTask(invocation, invocation.operands[0] as Value),
    },
  },
  lerna: {
    otherOptions: "value",
    commands: {
      run: analyseTasks,
      exec: [mayRunProjectCode, (invocation) => invocation.runShell(joinValues(invocation.operands, " "))],
      "ls list changed diff info": inspects,
      clean: cleansBuild,
      bootstrap: installs,
      publish: { ...publishSpec, dryRun: "" },
      version: { effects: publishesPackage, when: { "--no-push --no-git-tag-version": editsSources } },
    },
  },
  "npm-run-all run-s run-p": acceptAnyOptions((invocation) => {
    for (const name of invocation.operands) runScript(invocation, name, []);
  }),
  concurrently: {
    otherOptions: "switch",
    options: "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success=",
    effects: analyseConcurrently,
  },
  "cross-env": { raw: true, effects: (invocation) => invocation.run(["env", ...invocation.operands]) },
  "dotenv dotenvx env-cmd": {
    options: "-e|-f|--file|--env-file=use -c= -v= -o|--override",
    stopAtOperand: true,
    effects: (invocation) => runInEnvironment(invocation),
    operands: "text",
    commands: {
      run: { stopAtOperand: true, effects: (invocation) => runInEnvironment(invocation) },
      "set unset encrypt decrypt": { otherOptions: "switch", operands: "text", effects: editsFiles },
      "list get": (invocation) => void invocation.read(invocation.getOptionValue("-f") ?? ".env"),
    },
  },
  "rimraf del-cli": acceptAnyOptions((invocation) => {
    for (const path of invocation.operands)
      invocation.delete({ ...path, glob: /[*?]/.test(path.text) }, { recursive: true });
  }),
  shx: { raw: true, effects: (invocation) => invocation.run(invocation.operands) },
};
