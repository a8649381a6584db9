import { loadEvaluator } from "../../languages/evaluator/load.ts";
import type { Language } from "../../languages/library/language.ts";
import { perl, php, ruby } from "../../languages/one-liners/library.ts";
import { defineEffect, elevates, inspects, runsCode, runsProjectCode, showsHelp } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { applySpec } from "../../spec/apply.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable, RuleHandler, Spec } from "../../spec/spec.ts";
import { reportDestructiveVerb } from "../../spec/unknown-program.ts";
import { printEnvironment } from "../core/printing.ts";
import { analyseFileServer } from "../core/whole-tree.ts";
import { runScriptOrInput } from "./scripts.ts";

const controlsApps = defineEffect("code:controlsApps", "medium", "execution");
const asksForPassword = defineEffect("code:asksForPassword", "high", "secret");

/** Exact names only: any other module may resolve to a directory that the project controls. */
const HARMLESS_MODULES =
  /^(?:strict|warnings|utf8|open|feature|POSIX|JSON(?:::PP|::XS)?|List::Util|MIME::Base64|URI::Escape|Data::Dumper|Time::(?:HiRes|Local|Piece)|Encode|File::(?:Path|Copy|Basename)|LWP::Simple|json|yaml|time|date|set|fileutils|securerandom|base64|digest)(?:=[\w,:-]*)?$/;
const SUFFIX_VARIABLE = /\$\^I|\$-i/;
const HARMLESS_PHP_SETTING =
  /^(?:memory_limit|max_execution_time|display_errors|error_reporting|date\.timezone|precision)=/;

/** A PHP setting can name a file or an extension to load first. */
function checkPhpSettings(invocation: ProgramInvocation): void {
  const settings = invocation.getOptionValues("-d").filter(({ text }) => !HARMLESS_PHP_SETTING.test(text));
  for (const { text } of settings)
    invocation.recordUnknown("shell:unknown.option", { option: `-d ${text.split("=")[0]}` });
  for (const file of invocation.getOptionValues("-c"))
    invocation.recordUnknown("shell:unknown.script", { path: invocation.resolve(file).text });
}

/** The code runs once or, with `-n` or `-p`, per line of the file operands, which `-i` edits in place. */
function createOneLinerHandler(language: Language): RuleHandler {
  return (invocation) => {
    const inlineSources = invocation.getOptionValues("-e");
    for (const module of invocation.getOptionValues("-M").filter(({ text }) => !HARMLESS_MODULES.test(text))) {
      if (/[\s;]/.test(module.text)) loadEvaluator().runCode(invocation, language, module);
      invocation.recordUnknown("code:unknown.module", { name: module.text });
    }
    // An `-I` directory takes precedence over the standard library.
    for (const directory of invocation.getOptionValues("-I"))
      invocation.recordUnknown("shell:unknown.script", { path: invocation.resolve(directory).text });
    const code = joinValues(inlineSources, "\n");
    const editsInPlace = invocation.hasOption("-i") || SUFFIX_VARIABLE.test(code.text);
    const files = inlineSources.length > 0 ? invocation.operands : invocation.operands.slice(1);
    const readsFiles = invocation.hasOption("-n -p -a") || /<<?>|ARG[VF]|gets/.test(code.text);
    const suffix = invocation.getOptionValue("-i");
    // The code can change the suffix through `$^I` or `$-i`.
    const keepsBackup = suffix?.known && /^[\w.~-]+$/.test(suffix.text) && !SUFFIX_VARIABLE.test(code.text);
    for (const file of files) {
      if (editsInPlace) invocation.edit(file, { wording: keepsBackup ? "editsWithBackup" : undefined });
      else if (readsFiles) invocation.read(file);
    }
    const runSource = (source: Value): void => loadEvaluator().runCode(invocation, language, source);
    if (inlineSources.length > 0) runSource(code);
    else runScriptOrInput(invocation, runSource);
    invocation.print(createUnknownValue("", invocation.taint));
  };
}

/** `-0777`, `-l12` and `-CSD` have attached values inside an option cluster, which are stripped before parsing. */
function defineWithNumericOptions(spec: Spec): Spec {
  const stripNumericOptions = (word: Value): Value[] => {
    const cluster = /^-[anplswWtTuUg\d]*(?:C[\dA-Z]*$)?/.exec(word.text)?.[0] ?? "";
    const strippedCluster = cluster.replace(/\d+|C.*/g, "");
    return strippedCluster === cluster
      ? [word]
      : strippedCluster === "-" && cluster === word.text
        ? []
        : [joinValues([strippedCluster, sliceValue(word, cluster.length)])];
  };
  return {
    raw: true,
    operandsAreData: true,
    effects: (invocation) =>
      invocation.print(
        applySpec(invocation.frame, invocation.program, spec, invocation.args.flatMap(stripNumericOptions)),
      ),
  };
}

const SHELL_SCRIPT = /(?:do (?:shell )?script|doShellScript\()\s*(?:"((?:[^"\\]|\\.)*)"(\s*[&+])?)?/gi;

function analyseAppleScript(invocation: ProgramInvocation, code: Value): void {
  const text = invocation.checkCode(code) ?? "";
  const root = /administrator\s?privileges/i.test(text) || undefined;
  invocation.report(controlsApps);
  invocation.recordUnknown("code:unknown.syntax", { language: "AppleScript" });
  if (root) invocation.report(elevates);
  if (/hidden\s?answer/i.test(text)) invocation.report(asksForPassword);
  for (const [, command, concatenation] of text.matchAll(SHELL_SCRIPT)) {
    invocation.runShell(
      command === undefined
        ? createUnknownValue("…")
        : { text: command.replace(/\\(["\\])/g, "$1"), known: !concatenation },
      {
        root,
      },
    );
  }
  const verb = /\b(?:delete|empty|erase)\b/i.exec(text.replace(/"(?:[^"\\]|\\.)*"?/g, ""))?.[0];
  if (verb) reportDestructiveVerb(invocation, [createLiteral("delete")]);
}

/** For a language without a parser: code that appears to spawn a process or delete a file counts as unknown code. */
function createUnparsedLanguageHandler(language: string): RuleHandler {
  const runSource = (invocation: ProgramInvocation, code: Value): void => {
    const text = invocation.checkCode(code) ?? "";
    invocation.report(runsCode);
    invocation.recordUnknown("code:unknown.syntax", { language });
    if (/\b(?:system2?|execute|popen|unlink|remove|rm|run)\s*[("']/.test(text))
      invocation.checkCode(createUnknownValue(text));
  };
  return (invocation) =>
    invocation.hasOption("-e")
      ? runSource(invocation, joinValues(invocation.getOptionValues("-e"), "\n"))
      : runScriptOrInput(invocation, (code) => runSource(invocation, code));
}

export const oneLinerPrograms: ProgramTable = {
  perl: defineWithNumericOptions({
    options: "-e|-E= -[anplswWtTuUgc] -i=? -F=? -M|-m= -I= -v|-V|-h",
    stopAtOperand: true,
    effects: createOneLinerHandler(perl),
    when: { "-v": showsHelp },
  }),
  ruby: defineWithNumericOptions({
    options: "-e= -[anplswWUc] -i=? -F=? -r|-M= -I= -v|--version|-h",
    stopAtOperand: true,
    effects: createOneLinerHandler(ruby),
    when: {
      "-v": (invocation) =>
        invocation.args.length === 1 ? invocation.report(showsHelp) : createOneLinerHandler(ruby)(invocation),
      // It only checks the syntax, but `-r` still loads a library.
      "-c": (invocation) =>
        invocation.args.length === 2 && /^-[cw]+$/.test(invocation.args[0]?.text ?? "") && invocation.operands[0]
          ? invocation.list(invocation.operands[0])
          : createOneLinerHandler(ruby)(invocation),
    },
  }),
  php: {
    options: "-r|-e= -d= -c=use -n -f -l -i|--info -v|-m|--ini --rf|--rc|--re|--ri= -S= -t=",
    stopAtOperand: true,
    before: checkPhpSettings,
    effects: createOneLinerHandler(php),
    when: {
      "-v --rf": inspects,
      // Its output includes the environment.
      "-i": (invocation) => printEnvironment(invocation, []),
      "-S": [runsProjectCode, (invocation) => analyseFileServer(invocation, invocation.getOptionValue("-t"))],
      "-l": (invocation) => invocation.list(invocation.operands[0] ?? "."),
    },
  },
  osascript: {
    options: "-e= -l= -s= -i",
    stopAtOperand: true,
    effects: (invocation) =>
      invocation.hasOption("-e")
        ? analyseAppleScript(invocation, joinValues(invocation.getOptionValues("-e"), "\n"))
        : runScriptOrInput(invocation, (code) => analyseAppleScript(invocation, code)),
  },
  java: {
    options: "-jar= -cp|-classpath|--class-path= -m|--module= -version|--version",
    otherOptions: "switch",
    stopAtOperand: true,
    effects: [runsCode, (invocation) => reportDestructiveVerb(invocation, invocation.operands)],
    when: { "-version": showsHelp },
  },
  "lua luajit": { options: "-e= -l= -i -v", stopAtOperand: true, effects: createUnparsedLanguageHandler("Lua") },
  "Rscript R": {
    options: "-e= -d|--debugger=",
    otherOptions: "switch",
    stopAtOperand: true,
    effects: (invocation) => {
      // `R CMD TOOL` runs a tool, and not a script named `CMD`.
      if (invocation.operands[0]?.text !== "CMD") return createUnparsedLanguageHandler("R")(invocation);
      invocation.report(runsCode);
      reportDestructiveVerb(invocation, invocation.operands.slice(1));
    },
  },
  julia: {
    options: "-e|--eval|-E|--print= -t|--threads= -p|--procs=",
    otherOptions: "switch",
    stopAtOperand: true,
    effects: createUnparsedLanguageHandler("Julia"),
  },
};
