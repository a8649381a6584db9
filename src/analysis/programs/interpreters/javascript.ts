import { loadEvaluator } from "../../languages/evaluator/load.ts";
import {
  changesLocal,
  editsFiles,
  inspects,
  installs,
  mayReadRemote,
  publishes,
  runsProjectCode,
  showsHelp,
  withWording,
} from "../../model/effects.ts";
import { createUnknownValue, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { reportDestructiveVerb } from "../../spec/unknown-program.ts";
import { runsPackage } from "../development/packages/effects.ts";
import { runScriptOrInput } from "./scripts.ts";

function analyseScript(invocation: ProgramInvocation): void {
  const [script] = invocation.operands;
  if (script && /^https?:/.test(script.text)) invocation.checkCode(invocation.download(script));
  else if (script && invocation.program === "deno" && /^(?:jsr|npm):/.test(script.text)) {
    invocation.report(runsPackage, [script]);
    reportDestructiveVerb(invocation, invocation.operands.slice(1));
  } else
    runScriptOrInput(
      invocation,
      (code, argv) => loadEvaluator().runJavaScript(invocation, code, { argv: script ? [script, ...argv] : argv }),
      "JavaScript",
    );
}

function analyseInlineCode(invocation: ProgramInvocation): void {
  const [code, ...argv] = [...invocation.getOptionValues("-e").slice(-1), ...invocation.operands];
  loadEvaluator().runJavaScript(invocation, code ?? invocation.stdin ?? createUnknownValue("stdin"), {
    // Other runtimes put further words in `process.argv`.
    argv: invocation.program === "node" ? argv : [...argv, createUnknownValue("…")],
    printsResult: invocation.hasOption("-p"),
  });
}

function analysePreload(invocation: ProgramInvocation, module: Value): void {
  if (/^(?:data|https?):/.test(module.text)) invocation.checkCode(createUnknownValue(module.text));
  else invocation.recordUnknown("code:unknown.module", { name: module.text });
}

export const javaScriptPrograms: ProgramTable = {
  "node nodejs tsx ts-node ts-node-esm vite-node jiti esno babel-node zx": {
    options: `-e|--eval= -p|--print -c|--check -v|--version -h -i|--interactive -r|--require|--import|--loader|--experimental-loader= --run=
      --test --env-file|--env-file-if-exists=use --input-type= -C|--conditions= --test-name-pattern= --test-reporter= -P|--project|--tsconfig=`,
    otherOptions: "switch",
    stopAtOperand: true,
    before: (invocation) =>
      invocation.getOptionValues("-r").forEach((module) => void analysePreload(invocation, module)),
    effects: analyseScript,
    when: {
      "-e -p": analyseInlineCode,
      "-v -h": showsHelp,
      "-c": (invocation) => invocation.list(invocation.operands[0] ?? "."),
      "--test": runsProjectCode,
      "--run": (invocation) => void invocation.run(["npm", "run", ...invocation.getOptionValues("--run")]),
    },
  },
  deno: {
    options: "-c|--config= --import-map= -p|--print",
    otherOptions: "switch",
    effects: analyseScript,
    commands: {
      eval: { stopAtOperand: true, effects: analyseInlineCode },
      "run serve *": { stopAtOperand: true, effects: analyseScript },
      init: withWording(changesLocal, "createsProjectFiles"),
      "remove uninstall clean": changesLocal,
      compile: withWording(runsProjectCode, "compiles"),
      "test bench task": {
        effects: (invocation) => {
          const listsTasks = invocation.name === "deno task" && invocation.args.length === 0;
          invocation.report(listsTasks ? inspects : runsProjectCode);
          reportDestructiveVerb(invocation, invocation.operands);
        },
      },
      "lint check doc info": { effects: inspects, when: { "--fix": editsFiles } },
      fmt: { effects: editsFiles, when: { "--check": inspects } },
      "install add cache upgrade": installs,
      "publish deploy": { dryRun: "--dry-run", dryRunEffects: mayReadRemote, effects: publishes },
    },
  },
};
