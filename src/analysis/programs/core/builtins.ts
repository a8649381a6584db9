import { checkArithmetic, checkVariableName, setAttributes } from "../../languages/shell/arithmetic.ts";
import { assignVariable } from "../../languages/shell/assign.ts";
import { checkTestOperands } from "../../languages/shell/builtin-operands.ts";
import { recordUnknownSyntax } from "../../languages/shell/dialect.ts";
import { runAtExit, runBash } from "../../languages/shell/script.ts";
import { changesNoFile, defineEffect, inspects, runsCode, showsHelp, withWording } from "../../model/effects.ts";
import { createUnknownValue, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { checkVariable } from "../../runtime/environment.ts";
import { createChildFrame } from "../../runtime/frame.ts";
import { createScalarBinding, FLAG, INHERITED, MAY_HAVE_JUMPED, Scope } from "../../runtime/scope.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { defineReadOnly, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { printEnvironment } from "./printing.ts";
import { analyseSet, analyseSetopt, analyseShopt } from "./shell-options.ts";

const erasesHistory = defineEffect("shell:erasesHistory", "high", "deletion");
const rebindsCommand = defineEffect("shell:rebindsCommand", "high", "execution");

function defineSilentBuiltin(
  effects: (invocation: ProgramInvocation) => void = () => {},
  spec: Spec = { raw: true },
): Spec {
  return { operandsAreData: true, ...spec, effects: [(invocation) => invocation.print(""), effects] };
}

function declareVariable(invocation: ProgramInvocation, word: Value): void {
  const { scope, locals } = invocation.frame;
  const [, name, equals] = /^([A-Za-z_]\w*)(=|$)/.exec(word.text) ?? [];
  const exported = (invocation.program === "export" && !invocation.hasOption("-n")) || invocation.hasOption("-x");
  if (invocation.hasOption("-f")) {
    const key = `+function ${word.text}`;
    scope.set(key, ...scope.get(key).map((binding) => (binding.definition ? { ...binding, exported } : binding)));
    return;
  }
  if (name === undefined) {
    invocation.recordUnknown("shell:unknown.value", { value: word.text });
    return;
  }
  if (invocation.program !== "export" && invocation.program !== "readonly" && !invocation.hasOption("-g"))
    locals?.add(name);
  const value = sliceValue(word, name.length + 1);
  const attributes = ["i", "A", "g"].filter((letter) => invocation.hasOption(`-${letter}`)).join("");
  if (invocation.program !== "export" && invocation.program !== "readonly")
    setAttributes(invocation.frame, name, attributes);
  const isArray = invocation.hasOption("-a -A") || scope.get(name).some((binding) => binding.isArray);
  // bash parses a value in parentheses as the elements of an array, and expands them.
  if (equals && isArray && (!value.known || value.text.startsWith("(")))
    checkVariableName(invocation.frame, createUnknownValue(value.text));
  if (invocation.hasOption("-n") && invocation.program !== "export")
    checkVariableName(invocation.frame, equals ? value : createUnknownValue(`$${name}`));
  if (!equals && invocation.frame.dialect === "zsh") {
    if (invocation.hasOption("-a") && scope.get(name)[0] === INHERITED)
      scope.set(name, { elements: [], isArray: true });
    // Without a value or an option, zsh prints a variable that is already set.
    if (invocation.parsed.parsedOptions.length === 0 && !locals && !/^(?:export|readonly)$/.test(invocation.program))
      printEnvironment(invocation, [word]);
  }
  if (equals && invocation.hasOption("-n") && invocation.program !== "export") {
    scope.set(`+reference ${name}`, createScalarBinding(value));
    assignVariable(invocation.frame, name, [createUnknownValue(`$${name}`, invocation.getVariable(value.text).taint)]);
  } else if (equals) {
    const assignedValue = invocation.hasOption("-l -u")
      ? createUnknownValue(`$${name}`, value.taint)
      : { ...value, ifEmpty: word.ifEmpty && "" };
    assignVariable(invocation.frame, name, [assignedValue], exported);
  } else if (exported) {
    for (const { elements } of scope.get(name)) if (elements[0]) checkVariable(invocation, name, elements[0]);
    scope.set(name, ...scope.get(name).map((binding) => (binding === INHERITED ? binding : { ...binding, exported })));
  }
}

function analyseDeclare(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-p") || (invocation.operands.length === 0 && !invocation.hasOption("-f -F")))
    printEnvironment(invocation);
  else for (const word of invocation.operands) declareVariable(invocation, word);
}

function analyseRead(invocation: ProgramInvocation): void {
  const targets = [...invocation.getOptionValues("-a"), ...invocation.operands];
  for (const target of targets) checkVariableName(invocation.frame, target);
  // The other options take no value in zsh, or an arithmetic one.
  if (invocation.frame.dialect === "zsh" && invocation.hasOption("-e -a -i -n -N -p -t"))
    recordUnknownSyntax(invocation.frame, `read ${invocation.args[0]?.text}`);
  const names = targets.map(({ text }) => text.replace(/[[?].*/s, ""));
  const { stdin } = invocation;
  const line = stdin?.text.trim() ?? "";
  const isSingleValue =
    names.length <= 1 && (stdin?.selection || stdin?.isPlainToken || (stdin?.known && !/[\n\\]/.test(line)));
  for (const name of names.length > 0 ? names : ["REPLY"]) {
    assignVariable(invocation.frame, name, [
      {
        ...(isSingleValue ? stdin : createUnknownValue("", stdin?.taint)),
        text: isSingleValue && !stdin.selection ? line : `$${name}`,
      },
    ]);
  }
}

function analyseEval(invocation: ProgramInvocation): void {
  if (invocation.operands.length === 0) return;
  const source = joinValues(invocation.operands, " ");
  const text = invocation.checkCode({ ...source, template: false }) ?? (source.template ? source.text : undefined);
  if (text !== undefined) invocation.print(runBash(createChildFrame(invocation.frame, { origin: "inner" }), text));
}

const ENVIRONMENT_SCRIPT = /(?:^|\/)(?:\.env[\w.-]*|[\w.-]+\.env|bin\/activate|\.cargo\/env|nvm\.sh)$/;

function analyseSource(invocation: ProgramInvocation): void {
  const [path] = invocation.operands;
  if (!path) return;
  // Not read: `.env` files contain secrets, and well-known activation scripts would add only irrelevant findings.
  if (ENVIRONMENT_SCRIPT.test(path.text) && !invocation.getWrittenContent(path)) {
    invocation.report(defineEffect("shell:loadsSettings", "medium", "execution"), [invocation.toTarget(path, "path")]);
    invocation.recordUnknownScript(path);
    return;
  }
  const text = invocation.loadScript(path);
  if (text === undefined) return;
  invocation.runUnlessRecursive(text, () => {
    if (invocation.operands.length > 1) invocation.frame.scope.set("@", { elements: invocation.operands.slice(1) });
    invocation.print(runBash(createChildFrame(invocation.frame, { origin: "inner" }), text));
  });
}

function analyseTrap(invocation: ProgramInvocation): void {
  const [handler, signal] = invocation.operands;
  const text = handler && signal && handler.text !== "-" ? invocation.checkCode(handler) : undefined;
  if (text) runAtExit(createChildFrame(invocation.frame), text);
}

function analyseAlias(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-g")) recordUnknownSyntax(invocation.frame, "alias -g");
  for (const word of invocation.operands) {
    const equals = word.text.indexOf("=");
    if (equals > 0)
      invocation.frame.scope.set(
        `+alias ${word.text.slice(0, equals)}`,
        createScalarBinding(sliceValue(word, equals + 1)),
      );
  }
}

function analyseUnset(invocation: ProgramInvocation): void {
  for (const name of invocation.operands) {
    const { text } = name;
    checkVariableName(invocation.frame, name);
    if (invocation.hasOption("-f")) invocation.frame.scope.set(`+function ${text}`, INHERITED);
    else {
      invocation.frame.scope.set(text, { elements: [], exported: true });
      invocation.frame.scope.set(`+associative ${text}`, INHERITED);
    }
  }
}

/** zsh evaluates the numeric operands of builtins as arithmetic. */
function checkNumericOperands({ frame, operands }: ProgramInvocation): void {
  if (frame.dialect === "zsh") for (const operand of operands) checkArithmetic(frame, operand);
}

function analyseShift(invocation: ProgramInvocation): void {
  const { frame, operands } = invocation;
  const { scope } = frame;
  checkNumericOperands(invocation);
  if (frame.dialect === "zsh" && operands.some(({ text }) => /^[A-Za-z_]/.test(text)))
    recordUnknownSyntax(frame, "shift");
  const count = Number(operands[0]?.text ?? 1);
  const shiftElements = (elements: readonly Value[]): Value[] =>
    count >= 0 ? elements.slice(count) : [createUnknownValue("$@")];
  scope.set(
    "@",
    ...scope
      .get("@")
      .map((binding) => (binding === INHERITED ? binding : { elements: shiftElements(binding.elements) })),
  );
}

function analyseLet(invocation: ProgramInvocation): void {
  const { frame, operands } = invocation;
  if (frame.dialect === "bash" && operands[0]?.text === "--help") invocation.report(showsHelp);
  else for (const operand of operands) checkArithmetic(frame, operand);
}

function runInCurrentShell(invocation: ProgramInvocation): void {
  const { frame, operands } = invocation;
  // In zsh, `command` runs only external programs, which can't change the shell.
  const scope = frame.dialect === "zsh" && invocation.program === "command" ? new Scope(frame.scope) : frame.scope;
  // In bash, `exec` runs no builtins.
  const runner = frame.dialect === "bash" && invocation.program === "exec" ? "execArgv" : "runArgv";
  invocation.print(
    operands.length === 0 ? "" : frame.runners[runner](createChildFrame(frame, { origin: "inner", scope }), operands),
  );
}

function defineControlTransfer(transferType: "exit" | "jump"): Spec {
  return defineSilentBuiltin((invocation) => {
    checkNumericOperands(invocation);
    invocation.frame.scope.earlyExit = transferType;
    if (transferType === "jump") invocation.frame.scope.set(MAY_HAVE_JUMPED, FLAG);
  });
}

function reportRebinding(invocation: ProgramInvocation): void {
  invocation.report(rebindsCommand);
  invocation.recordHiddenCode();
}

/** zsh's `hash name=path` is bash's `hash -p path name`. */
function checkHashAssignment(invocation: ProgramInvocation): void {
  if (invocation.operands.some(({ text, known }) => !known || text.includes("="))) reportRebinding(invocation);
}

function expandWordList(invocation: ProgramInvocation): void {
  for (const list of invocation.getOptionValues("-W"))
    if (!list.known || /\$\(|`/.test(list.text)) invocation.runShell(joinValues([": ", list]));
}

export const shellBuiltins: ProgramTable = {
  ": true false disown unalias times caller ulimit umask rehash suspend": defineSilentBuiltin(),
  "fg bg": { raw: true, operandsAreData: true, effects: withWording(runsCode, "resumesJob") },
  wait: defineSilentBuiltin(
    (invocation) => invocation.getOptionValues("-p").forEach((name) => void checkVariableName(invocation.frame, name)),
    {
      options: "-[fn] -p=",
    },
  ),
  shopt: defineSilentBuiltin(analyseShopt, { options: "-[supqo]" }),
  "setopt unsetopt": defineSilentBuiltin(analyseSetopt),
  "test [": defineSilentBuiltin((invocation) => checkTestOperands(invocation.frame, invocation.args)),
  "exit logout": defineControlTransfer("exit"),
  "return break continue": defineControlTransfer("jump"),
  "export declare typeset local readonly": defineSilentBuiltin(analyseDeclare, { options: "-[aAfFgilnprtux]" }),
  set: defineSilentBuiltin(analyseSet),
  unset: defineSilentBuiltin(analyseUnset, { options: "-[fvn]" }),
  shift: defineSilentBuiltin(analyseShift),
  let: defineSilentBuiltin(analyseLet),
  getopts: defineSilentBuiltin((invocation) => {
    if (invocation.operands[1]) checkVariableName(invocation.frame, invocation.operands[1]);
    for (const name of [invocation.operands[1]?.text ?? "OPT", "OPTARG"])
      assignVariable(invocation.frame, name, [createUnknownValue(`$${name}`)]);
  }),
  read: defineSilentBuiltin(analyseRead, { options: "-[ers] -a= -d= -i= -n= -N= -p= -t= -u=" }),
  "mapfile readarray": defineSilentBuiltin(analyseRead, { options: "-t -d= -n= -O= -s= -u= -c= -C=shell" }),
  alias: defineSilentBuiltin(analyseAlias, { options: "-[pg]", stopAtOperand: true }),
  trap: defineSilentBuiltin(analyseTrap, { options: "-[lp]", stopAtOperand: true }),
  eval: { raw: true, operandsAreData: true, effects: analyseEval },
  "source .": { raw: true, operandsAreData: true, effects: analyseSource },
  command: {
    options: "-[pvV]",
    operandsAreNames: true,
    stopAtOperand: true,
    effects: runInCurrentShell,
    when: { "-v -V": inspects },
  },
  "builtin noglob nocorrect": { stopAtOperand: true, effects: runInCurrentShell },
  exec: { options: "-[cl] -a=", stopAtOperand: true, effects: runInCurrentShell },
  hash: {
    operandsAreNames: true,
    options: "-[rdlt] -p=",
    effects: [changesNoFile, checkHashAssignment],
    when: { "-p": reportRebinding },
  },
  enable: { options: "-[adnps] -f=", effects: changesNoFile, when: { "-f -n": reportRebinding } },
  history: {
    operandsAreNames: true,
    options: "-[anrwpsc] -d= -#",
    effects: inspects,
    when: {
      "-c -d": erasesHistory,
      "-s -r -n": (invocation) => void (invocation.hasOption("-c -d") || invocation.report(changesNoFile)),
      "-w -a": (invocation) =>
        invocation[invocation.hasOption("-w") ? "overwrite" : "append"](
          invocation.operands[0] ?? invocation.getVariable("HISTFILE"),
        ),
    },
  },
  jobs: {
    operandsAreNames: true,
    options: "-[lnprsx]",
    stopAtOperand: true,
    effects: inspects,
    when: { "-x": runInCurrentShell },
  },
  "type help": defineReadOnly(),
  dirs: { ...defineReadOnly(inspects, "-c"), when: { "-c": changesNoFile } },
  bind: { options: "-[lpPsSvVX] -m= -q= -u= -r= -f=read -x=", effects: changesNoFile, when: { "-x": reportRebinding } },
  "compgen complete": {
    operandsAreNames: true,
    options: "-[abcdefgjksuvpr] -A= -G= -X= -P= -S= -o= -F= -W= -C=shell",
    effects: [changesNoFile, expandWordList],
  },
};
