import { getDialect } from "../model/action.ts";
import { runsProjectCode } from "../model/effects.ts";
import { collectTaint, createLiteral, mergeTaint, type Value } from "../model/value.ts";
import { getBaseName, toCanonicalPath } from "../paths/resolve.ts";
import { Context } from "../runtime/context.ts";
import { type Frame, getHomeDirectory } from "../runtime/frame.ts";
import { applySpec } from "./apply.ts";
import { analysePreflightEntry, analyseShellScript } from "./follow-script.ts";
import type { Spec } from "./spec.ts";
import { checkToolchain } from "./toolchains.ts";
import { analyseLaunchedCommand, reportDestructiveVerb, reportHeuristicEffects } from "./unknown-program.ts";

const SYSTEM_PROGRAM_PATH =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/(?:homebrew|local)|\/snap)?\/s?bin|\/usr\/libexec|\/[A-Z]:\/(?:Windows|Program Files)(?:\/[^/.][^/]*(?:\.0)?)*)\/[^/]+$/i;
const PROJECT_TOOL_PATH =
  /(?:^|\/)(?:node_modules\/\.bin|\.?v?env\/(?:bin|Scripts)|vendor\/bin|\.cargo\/bin|\.local\/bin|go\/bin)\/[^/]+$|(?:^|\/)(?:gradlew|mvnw|artisan|manage\.py|bin\/(?:rails|rake|rspec|bundle|console))$/;
const SHELL_SHEBANG = /^#!\s*\S*\/(?:env\s+(?:-S\s+)?)?((?:ba|da|z|k|a)?sh)\b/;
const INTERPRETER_SHEBANG = /^#!\s*\S*\/(?:env\s+(?:-S\s+)?)?(python|node|tsx)[\d.]*[ \t]*\r?\n/;
/** Variables that by convention name a program, and the program that they usually name. */
const PROGRAM_VARIABLES = new Map(
  Object.entries({
    $SHELL: "sh",
    $PYTHON: "python",
    $NODE: "node",
    $MAKE: "make",
    $CC: "cc",
    $CXX: "c++",
    $EDITOR: "vi",
    $PAGER: "less",
  }),
);

function getProgramName(path: string): string {
  const name = getBaseName(path);
  return /\.(?:exe|cmd|bat|com)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}

function runFile(context: Context, path: Value, args: readonly Value[]): void {
  const text = context.loadScript(path);
  if (text === undefined) {
    analysePreflightEntry(context, path, args);
    reportDestructiveVerb(context, [createLiteral(getBaseName(path.text).replace(/\.\w+$/, "")), ...args]);
  } else if (SHELL_SHEBANG.test(text) || !(text.startsWith("#!") || text.includes("\0"))) {
    // Without a shebang, bash runs the file itself and other programs hand it to `sh`.
    const shell = SHELL_SHEBANG.exec(text)?.[1] ?? (context.frame.dialect === "bash" ? "bash" : "sh");
    const dialect = getDialect(shell);
    if (!dialect) context.recordUnknown("shell:unknown.dialect", { program: shell });
    analyseShellScript(context, path, text, args, dialect ?? "bash");
  } else {
    const interpreter = INTERPRETER_SHEBANG.exec(text)?.[1];
    if (interpreter) context.run([interpreter, path, ...args]);
    else context.recordUnknownScript(path);
  }
}

/** The file that the command itself has written to a `PATH` directory as `name`. */
function findInstalledProgram(frame: Frame, name: Value): Value | undefined {
  if (!frame.files.writtenNames.has(name.text)) return undefined;
  const context = new Context(frame, name.text);
  const directories = [
    `${getHomeDirectory(frame)}/.local/bin`,
    `${getHomeDirectory(frame)}/bin`,
    "/usr/local/bin",
    "/usr/bin",
  ];
  return directories
    .map((directory) => createLiteral(`${directory}/${name.text}`))
    .find((path) => context.getWrittenContent(path));
}

/** Runs a program as `execvp` would find it, and returns what it prints. */
export function invokeProgram(
  frame: Frame,
  argv: readonly Value[],
  findProgram: (name: string) => Spec | undefined,
): Value {
  const [commandWord = createLiteral(""), ...args] = argv;
  const command = findInstalledProgram(frame, commandWord) ?? commandWord;
  frame.budget.consume("words", argv.length);
  const path = toCanonicalPath(command.text, frame.windows);
  const name = getProgramName(path);
  const hasDirectory = path.includes("/");
  const spec = findProgram(frame.windows ? name.toLowerCase() : name);
  const context = new Context(frame, hasDirectory || !(spec || frame.windows) ? command.text : name);
  const isLiteral = command.known && !command.glob;
  const isTrusted =
    isLiteral && (!hasDirectory || (SYSTEM_PROGRAM_PATH.test(path) && !context.getWrittenContent(command)));
  const isInstalledTool =
    !isTrusted &&
    isLiteral &&
    spec !== undefined &&
    PROJECT_TOOL_PATH.test(path) &&
    !context.getWrittenContent(command);
  context.recordStep(argv, isInstalledTool || (isTrusted && spec !== undefined));
  if (isTrusted && spec) checkToolchain(context, name);
  if (isTrusted && spec) return applySpec(frame, name, spec, args);

  context.taint = mergeTaint(context.taint, {
    secrets: collectTaint(args)?.secrets,
    downloads: collectTaint(args)?.downloads,
  });
  const defaultProgram = command.known || command.taint ? undefined : PROGRAM_VARIABLES.get(command.text);
  if (isTrusted) {
    context.recordUnknown("shell:unknown.program");
    reportHeuristicEffects(context, [createLiteral(name), ...analyseLaunchedCommand(context, args)]);
  } else if (defaultProgram) {
    frame.findings.hidesCode = true;
    context.recordUnknown("shell:unknown.value", { value: command.text });
    context.run([defaultProgram, ...args]);
  } else if (!isLiteral && !(hasDirectory && /^[\w.+-]+$/.test(name))) {
    context.checkCode({ ...command, known: false, isPlainToken: false });
    reportDestructiveVerb(context, args);
  } else {
    // A file may be anything, but it is at least as dangerous as the program that it is named after.
    if (isInstalledTool) context.report(runsProjectCode);
    else runFile(context, command, args);
    const writtenContent = context.getWrittenContent(command);
    if (writtenContent && !writtenContent.known && SYSTEM_PROGRAM_PATH.test(writtenContent.text))
      context.run([getBaseName(writtenContent.text), ...args]);
    // Any script may be named `script`. Without options, the program of that name would only start a shell.
    const isGenericName = name === "script" && !args.some(({ text }) => text.startsWith("-"));
    if (spec && !isGenericName) return applySpec(frame, name, spec, args);
  }
  return context.output;
}

/**
 * Runs a program for another program. Without a shell, `command` is not the builtin, though some systems install a
 * script of that name that calls it. So it counts as the builtin only if it may be given something to run.
 */
export function executeProgram(
  frame: Frame,
  argv: readonly Value[],
  findProgram: (name: string) => Spec | undefined,
): Value {
  const [name, first] = argv;
  const mayRunOperand =
    first && !(first.known && /^(?:\w[\w-]*|-[pvV]*[^-pvV][\w-]*)$/.test(first.text) && !findProgram(first.text));
  const isExternal = name?.text === "command" && !mayRunOperand && !frame.files.writtenNames.has(first?.text ?? "");
  return invokeProgram(frame, argv, isExternal ? () => undefined : findProgram);
}
