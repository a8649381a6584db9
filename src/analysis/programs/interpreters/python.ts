import { loadEvaluator } from "../../languages/evaluator/load.ts";
import { checkSearchPath, checkShadowing } from "../../languages/python/shadowing.ts";
import {
  deletesData,
  inspects,
  installs,
  processesText,
  runsCode,
  runsProjectCode,
  showsHelp,
} from "../../model/effects.ts";
import { createLiteral, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { STDIN } from "../../runtime/file-context.ts";
import { applySpec } from "../../spec/apply.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, indexTable, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { reportDestructiveVerb, runsUnknown } from "../../spec/unknown-program.ts";
import { analyseFileServer } from "../core/whole-tree.ts";
import { runScriptOrInput } from "./scripts.ts";

const standardModuleSpecs: ProgramTable = {
  venv: {
    options: "--clear --system-site-packages --symlinks --copies --upgrade --without-pip --prompt= --upgrade-deps",
    operands: "create",
    // It replaces `.gitignore`, which matters in a directory that is not only an environment.
    effects: (invocation) => {
      for (const directory of invocation.operands)
        if (!/(?:^|[/._-])(?:v|virtual)?env[\w.-]*\/?$/i.test(directory.text) && !invocation.hasOption("--clear"))
          invocation.overwrite(joinValues([directory, "/.gitignore"]));
    },
    also: {
      "--clear": (invocation) =>
        invocation.operands.forEach((path) => void invocation.delete(path, { recursive: true })),
      "--upgrade-deps": installs,
    },
  },
  "json.tool json": {
    options: "--indent= --sort-keys --compact --no-ensure-ascii --json-lines --tab",
    operands: ["read", "overwrite"],
    effects: processesText,
  },
  "http.server SimpleHTTPServer": {
    options: "-b|--bind= -d|--directory= -p|--protocol=",
    effects: (invocation) => analyseFileServer(invocation, invocation.getOptionValue("-d")),
  },
  "py_compile compileall": acceptAnyOptions(runsProjectCode, "list"),
  "unittest doctest build timeit cProfile pdb trace": acceptAnyOptions(runsProjectCode),
  "site platform sysconfig this calendar uuid": acceptAnyOptions(inspects),
  ensurepip: acceptAnyOptions(installs),
  base64: { raw: true, effects: (invocation) => void invocation.run(["base64", ...invocation.args]) },
  "zipfile tarfile": {
    options: "-l|--list|-t|--test=list -e|--extract=read -c|--create=overwrite",
    when: {
      "-e": (invocation) => invocation.edit(invocation.operands[0] ?? "."),
      "-c": (invocation) => invocation.operands.forEach((path) => void invocation.read(path)),
    },
  },
};

const STANDALONE_TOOLS = /^(?:pip|pipx|poetry|uv|pytest|ruff|black|mypy)$/;
const IMPORTS_DEPENDENCIES = /^(?:pipx|poetry|black|mypy)$/;
const MODULE_COMMANDS = new Map([
  ["pre_commit", "pre-commit"],
  ["django", "django-admin"],
  ["awscli", "aws"],
]);

/** The file under the working directory that `module` resolves to. */
function findProjectModule(invocation: ProgramInvocation, module: Value): { path: Value; source: string } | undefined {
  if (!module.known) return undefined;
  const base = module.text.replaceAll(".", "/");
  for (const path of [`${base}/__main__.py`, `${base}.py`].map(createLiteral)) {
    const source = invocation.getFileText(path);
    if (source !== undefined) return { path, source };
  }
  return undefined;
}

function runModule(invocation: ProgramInvocation, module: Value, args: readonly Value[]): void {
  const moduleSpec = indexTable(standardModuleSpecs).get(module.text);
  const command = MODULE_COMMANDS.get(module.text) ?? module.text;
  if (module.known) checkShadowing(invocation, module.text, loadEvaluator().runPython);
  if (moduleSpec)
    invocation.print(applySpec(invocation.frame, `${invocation.program} -m ${module.text}`, moduleSpec, args));
  else if (module.known && invocation.isKnownProgram(command)) {
    // A project module may have the same name as any program.
    if (!STANDALONE_TOOLS.test(command)) invocation.report(runsProjectCode);
    invocation.run([command, ...args]);
  } else {
    const projectModule = findProjectModule(invocation, module);
    // Any other module may be an installed one.
    invocation.report(projectModule ? runsProjectCode : runsCode);
    if (projectModule) {
      invocation.loadScript(projectModule.path);
      loadEvaluator().runScriptFile(invocation, "Python", { ...projectModule, importRoot: invocation.cwd.text }, args);
    } else invocation.recordUnknown("code:unknown.module", { name: module.text });
    reportDestructiveVerb(invocation, [createLiteral(module.text.split(".").at(-1) ?? ""), ...args]);
  }
}

const interpreterSpec: Spec = {
  options: "-[bBdEiIOPqsSuvx] -W= -X= -V|--version -h|--help --list --list-paths -#",
  stopAtOperand: true,
  when: { "-V -h": showsHelp, "--list --list-paths": inspects },
  effects: (invocation) =>
    runScriptOrInput(
      invocation,
      (code, argv) => {
        const [script] = invocation.operands;
        const directories =
          script && !STDIN.test(script.text) ? [invocation.resolve(joinValues([script, "/.."]))] : undefined;
        if (!invocation.hasOption("-I -P")) checkSearchPath(invocation, false, directories);
        loadEvaluator().runPython(invocation, code, argv);
      },
      "Python",
    ),
};

/** `-c` and `-m` end the options, so all later arguments are passed to the code. */
function analysePython(invocation: ProgramInvocation): void {
  const { args } = invocation;
  const optionIndex = args.findIndex(
    ({ text }, index) =>
      !/^-[WX]$/.test(args[index - 1]?.text ?? "") && !/^-(?:[bBdEiIOPqsSuvx]+|[WX].*|3[\d.]*)$/.test(text),
  );
  const option = /^-[bBdEiIOPqsSuvx]*[cm]/.exec(args[optionIndex]?.text ?? "")?.[0];
  const attachedValue =
    option && option !== args[optionIndex]?.text ? [sliceValue(args[optionIndex] as Value, option.length)] : [];
  const [value, ...rest] = [...attachedValue, ...args.slice(optionIndex + 1)];
  const isIsolated = [...args.slice(0, optionIndex).map(({ text }) => text), option ?? ""].some((text) =>
    /^-[a-zA-VYZ]*[IP]/.test(text),
  );
  if (option && value && !isIsolated)
    checkSearchPath(invocation, option.endsWith("m") && IMPORTS_DEPENDENCIES.test(value.text));
  if (!option || !value)
    invocation.print(
      applySpec(
        invocation.frame,
        invocation.program,
        interpreterSpec,
        args.filter(({ text }, index) => index > 0 || !/^-3\./.test(text)),
      ),
    );
  else if (option.endsWith("c")) loadEvaluator().runPython(invocation, value, rest);
  else runModule(invocation, value, rest);
}

function analyseIpython(invocation: ProgramInvocation): void {
  const words = invocation.args.map(({ text }) => text).join(" ");
  if (/^history (?:clear|trim)\b/.test(words)) invocation.report(deletesData);
  else if (/^(?:profile|locate|history|kernel|nbconvert|notebook)(?: |$)/.test(words)) {
    invocation.report(runsUnknown);
    invocation.recordUnknown("shell:unknown.subcommand", { subcommand: invocation.args[0]?.text ?? "" });
  } else analysePython(invocation);
}

export const pythonPrograms: ProgramTable = {
  "python pypy py pythonw": { raw: true, operandsAreData: true, effects: analysePython },
  ipython: {
    raw: true,
    operandsAreData: true,
    effects: analyseIpython,
  },
};
