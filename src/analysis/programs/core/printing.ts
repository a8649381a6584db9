import { posix } from "node:path";
import { checkArithmetic, checkVariableName } from "../../languages/shell/arithmetic.ts";
import { assignVariable } from "../../languages/shell/assign.ts";
import { recordUnknownSyntax } from "../../languages/shell/dialect.ts";
import { defineEffect, inspects, processesText } from "../../model/effects.ts";
import {
  collectTaint,
  createLiteral,
  createSelection,
  createToken,
  createUnknownValue,
  joinValues,
  type Selection,
  type Text,
  type Value,
  WHOLE_ENVIRONMENT,
} from "../../model/value.ts";
import { getLinkDestinations } from "../../paths/links.ts";
import { toDisplayPath } from "../../paths/resolve.ts";
import { isCredentialName } from "../../paths/secrets.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable, RuleHandler } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { hasNumericOutput } from "./numeric-output.ts";

const prints = defineEffect("shell:prints", "low", "read");

/** The output of a substitution is not shown. */
function reportPrinting(invocation: ProgramInvocation): void {
  if (!invocation.frame.isOutputCaptured) invocation.report(prints);
}

const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", "\\": "\\", a: "\x07", e: "\x1b" }));

function decodeEscapes(value: Value): Value {
  let decoded = false;
  const text = value.text.replace(
    /\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|u([\da-f]{4})|(.))/gis,
    (sequence, hex, octal, codeUnit, letter) => {
      if (letter !== undefined) return ESCAPES.get(letter) ?? sequence;
      const character = String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? codeUnit, 16));
      decoded ||= /\w/.test(character);
      return character;
    },
  );
  return { ...value, text, taint: decoded ? { ...value.taint, decoded } : value.taint };
}

function analyseEcho(invocation: ProgramInvocation): void {
  const start = invocation.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const options = invocation.args.slice(0, start < 0 ? undefined : start).map(({ text }) => text);
  const { dialect } = invocation.frame;
  const words = invocation.args.slice(
    options.length + (dialect === "zsh" && invocation.args[options.length]?.text === "-" ? 1 : 0),
  );
  const decodes = options.join("").includes("e") || (dialect !== "bash" && !options.join("").includes("E"));
  const line = joinValues(words.length > 0 ? words : [""], " ");
  if (line.selection) invocation.print(line);
  else invocation.print(joinValues([decodes ? decodeEscapes(line) : line, options.join("").includes("n") ? "" : "\n"]));
}

function formatPrintfOutput(invocation: ProgramInvocation): Value {
  const [pattern = createLiteral(""), ...args] = invocation.operands;
  const segments = decodeEscapes(pattern).text.split(/(%[-+ #\d.]{0,12}[a-zA-Z%])/);
  if (args.length === 1 && args[0]?.selection) return args[0];
  const output: Value[] = [];
  let argumentIndex = 0;
  do {
    invocation.consumeBudget("words", segments.length);
    for (const [index, segment] of segments.entries()) {
      if (index % 2 === 0 || segment === "%%") output.push({ ...pattern, text: segment.replace("%%", "%") });
      else {
        const value = args[argumentIndex++] ?? createLiteral("");
        output.push(
          segment === "%s" ? value : segment === "%b" ? decodeEscapes(value) : createUnknownValue(segment, value.taint),
        );
      }
    }
  } while (argumentIndex > 0 && argumentIndex < args.length);
  return { ...joinValues(output), taint: collectTaint([decodeEscapes(pattern), ...output]) };
}

/** zsh evaluates the argument of a numeric conversion, or of a `*` width, as arithmetic. */
function checkNumericArguments({ frame, operands }: ProgramInvocation): void {
  const [pattern, ...args] = operands;
  const conversions = pattern?.text.replaceAll("%%", "").match(/%[^a-zA-Z%]*[a-zA-Z]/g) ?? [];
  const isPositional =
    pattern?.known &&
    !conversions.some((conversion) => /[*$]/.test(conversion)) &&
    (conversions.length === 1 || !args.some((argument) => argument.glob));
  for (const [index, value] of args.entries()) {
    const conversion = conversions[index % conversions.length] ?? "%s";
    if (!isPositional || !/[sbqc]$/.test(conversion)) checkArithmetic(frame, value);
  }
}

/** zsh's `print`, which decodes escapes unless it has `-r`. */
function analysePrint(invocation: ProgramInvocation): void {
  // In other shells it is a program, which may send files to a printer.
  if (invocation.frame.dialect === "zsh") reportPrinting(invocation);
  else {
    invocation.report(runsUnknown);
    invocation.recordUnknown("shell:unknown.program");
  }
  // A prompt expansion runs substitutions if a start-up file has enabled them.
  if (invocation.hasOption("-P") && invocation.operands.some(({ text, known }) => !known || /[$`]/.test(text))) {
    recordUnknownSyntax(invocation.frame, "print -P");
  }
  const line = joinValues(invocation.operands, invocation.hasOption("-l") ? "\n" : " ");
  invocation.print(
    line.selection
      ? line
      : joinValues([invocation.hasOption("-r") ? line : decodeEscapes(line), invocation.hasOption("-n") ? "" : "\n"]),
  );
}

function analysePrintf(invocation: ProgramInvocation): void {
  const name = invocation.getOptionValue("-v");
  if (name) checkVariableName(invocation.frame, name);
  else reportPrinting(invocation);
  if (invocation.frame.dialect === "zsh") checkNumericArguments(invocation);
  if (name) assignVariable(invocation.frame, name.text, [formatPrintfOutput(invocation)]);
  invocation.print(name ? "" : formatPrintfOutput(invocation));
}

export function printEnvironment(
  invocation: ProgramInvocation,
  requestedNames: readonly Value[] = invocation.operands,
): void {
  const names = requestedNames.map(({ text }) => text);
  const hasUnknownName = requestedNames.some((name) => !name.known);
  const credentials = names.length === 0 || hasUnknownName ? [WHOLE_ENVIRONMENT] : names.filter(isCredentialName);
  invocation.report(inspects);
  const taint = collectTaint(names.map((name) => invocation.getVariable(name)));
  invocation.print(
    createUnknownValue(`$(${invocation.name})`, credentials.length > 0 ? { ...taint, credentials } : taint),
  );
}

/** A base name is relative to the working directory, and so is the parent of a root without a directory part. */
function getComponentRoots(program: string, { roots, names, entryType }: Selection): readonly Text[] {
  if (program.endsWith("basename")) return ["."];
  const staysInRoots =
    (names.length > 0 || entryType === "file") && roots.every(({ text }) => /^[/$]|^\.\.\//.test(text));
  return staysInRoots ? roots : [".", ...roots];
}

function createPathComponentHandler(getComponent: (path: string, suffix?: string) => string): RuleHandler {
  return (invocation) => {
    const [path, suffix] = invocation.operands;
    if (invocation.operands.length > (invocation.program === "basename" && !invocation.hasOption("-a -s") ? 2 : 1))
      return;
    if (path?.selection) {
      const components = createSelection(getComponentRoots(invocation.program, path.selection));
      // A parent directory is not one of the matches.
      const isDerived = invocation.program.endsWith("dirname");
      invocation.print({ ...components, selection: components.selection && { ...components.selection, isDerived } });
    } else if (path?.known || path?.isPlainToken) {
      invocation.print({ ...path, text: getComponent(path.text, (invocation.getOptionValue("-s") ?? suffix)?.text) });
    }
  };
}

function printResolvedPath(invocation: ProgramInvocation): void {
  const [path] = invocation.operands;
  if (!path || invocation.operands.length > 1) return;
  const absolutePath = path.selection ? path : invocation.resolve(path);
  const followsLinks =
    absolutePath.known &&
    !absolutePath.glob &&
    !(invocation.program.endsWith("realpath") && invocation.hasOption("-s --no-symlinks"));
  if (followsLinks) invocation.requestProbe({ type: "read", path: toDisplayPath(absolutePath.text) });
  const destinations = followsLinks ? getLinkDestinations(invocation.frame, absolutePath, true) : [];
  invocation.print(destinations.at(-1) ?? absolutePath);
}

/** These print the text of a format or an operand, so that their output may be a path of its own. */
const COPIES_ARGUMENTS = /^(?:seq|jot|expr|g?date)$/;
const PATH_LIKE_ARGUMENT = /^(?:\+|-[fwb]|--format=)?(?:\/.|\$\w+\/)|\.\.\//;

/** Models output that is a single token: a number, a date or a name. */
export function printToken(invocation: ProgramInvocation): void {
  const { args } = invocation.parsed;
  if (COPIES_ARGUMENTS.test(invocation.program) && args.some(({ text }) => PATH_LIKE_ARGUMENT.test(text))) {
    invocation.print(createUnknownValue(`$(${invocation.name})`, invocation.taint));
    return;
  }
  // The token becomes part of paths, so it shows only arguments that cannot affect how a path is classified.
  const hasLetters = !hasNumericOutput(invocation);
  const showsArguments =
    (hasLetters || invocation.program === "date") &&
    args.length <= 2 &&
    args.every(({ text }) => /^(?:-[a-zA-Z]{1,3}|\+[%\w:-]{1,24})$/.test(text));
  const hidesFormat = invocation.program === "date" && args.length > 0;
  const shownArguments = showsArguments ? args.map(({ text }) => text) : hidesFormat ? ["…"] : [];
  const command = [invocation.name, ...shownArguments].join(" ");
  invocation.print({ ...createToken(`$(${command})`), hasLetters });
}

/** A cow file is Perl. A name without a slash selects an installed one. */
function loadCowFile(invocation: ProgramInvocation): void {
  for (const file of invocation.getOptionValues("-f"))
    if (!file.known || file.text.includes("/")) invocation.loadScript(file);
}

/** Keeps a refusal in the text of the output, for the programs that prompt. */
function printRepeatedAnswer(invocation: ProgramInvocation): void {
  const answer = joinValues(invocation.args, " ");
  if (answer.known && /^no?$/i.test(answer.text))
    invocation.print(createUnknownValue(`$(yes ${answer.text})`, invocation.taint));
}

export const printPrograms: ProgramTable = {
  echo: { raw: true, operandsAreData: true, effects: [reportPrinting, analyseEcho] },
  printf: { options: "-v=", stopAtOperand: true, operandsAreData: true, effects: analysePrintf },
  print: { options: "-[rnlP]", stopAtOperand: true, operandsAreData: true, effects: analysePrint },
  yes: { raw: true, operandsAreData: true, effects: [prints, printRepeatedAnswer] },
  "banner figlet": { raw: true, operandsAreData: true, effects: prints },
  cowsay: { options: "-[bdglnpstwy] -e= -T= -W= -f=", operandsAreData: true, effects: [prints, loadCowFile] },
  printenv: { options: "-0|--null", effects: printEnvironment },
  basename: {
    options: "-a|--multiple -s|--suffix= -z|--zero",
    operandsAreData: true,
    effects: [processesText, createPathComponentHandler((path, suffix) => posix.basename(path, suffix))],
  },
  dirname: {
    options: "-z|--zero",
    operandsAreData: true,
    effects: [processesText, createPathComponentHandler((path) => posix.dirname(path))],
  },
  "realpath readlink greadlink grealpath": {
    options: `-[LPqsvzn] -f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing --relative-to=
      --relative-base= --no-symlinks`,
    operands: "list",
    effects: printResolvedPath,
  },
  "seq expr factor jot": { raw: true, operandsAreData: true, effects: [processesText, printToken] },
};
