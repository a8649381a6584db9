import type { PipelineNode } from "unbash";
import { createLiteral, createUnknownValue, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { FindingCollector } from "../../runtime/finding-collector.ts";
import { createChildFrame, type Frame } from "../../runtime/frame.ts";
import { INHERITED } from "../../runtime/scope.ts";

const ENVIRONMENT_FILE = /^(?:[\w./-]*\/)?\.env[\w.-]{0,40}$/;
/** Options with which `grep` prints whole, unchanged lines. */
const LINE_OPTION = /^-[vEFih]+$/;

/** The words of a command that has no expansions, assignments or redirections, and that nothing has redefined. */
function getLiteralArgv({ scope, files }: Frame, node: PipelineNode | undefined): string[] {
  if (node?.type !== "Command" || !node.name || node.prefix.length > 0 || node.redirects.length > 0) return [];
  const name = node.name.value;
  const definitions = [...scope.get(`+function ${name}`), ...scope.get(`+alias ${name}`)];
  if (files.writtenNames.has(name) || definitions.some((binding) => binding !== INHERITED)) return [];
  const argv = [node.name, ...node.args].flatMap((word) =>
    word.type === "Word" && /^(?:[\w.,:=/-]|'[^']*'|"[^"$`\\]*")+$/.test(word.text) && !word.text.startsWith("=")
      ? [word.value]
      : [],
  );
  return argv.length === node.args.length + 1 ? argv : [];
}

/** The `.env` files whose lines `argv` prints unchanged. Empty if it may do anything else. */
function getPrintedFiles([name, ...args]: readonly string[]): readonly string[] {
  const operands = name === "grep" ? args.slice(args.findIndex((word) => !LINE_OPTION.test(word))) : args;
  const paths = name === "cat" ? operands : name === "grep" ? operands.slice(1) : [];
  const hasOption = operands.some((word) => word.startsWith("-"));
  return !hasOption && paths.every((path) => ENVIRONMENT_FILE.test(path)) ? paths : [];
}

/**
 * Analyses `source` if it only pipes lines of `.env` files into a `filter` that drops their values, as in
 * `grep -v '^#' .env | cut -d= -f1`. Returns its output, or `undefined` for any other pair of commands.
 */
export function runRedactedSource(frame: Frame, source: PipelineNode, filter?: PipelineNode): Value | undefined {
  const sourceArgv = getLiteralArgv(frame, source);
  const paths = getPrintedFiles(sourceArgv);
  const filterArgv = paths.length > 0 ? getLiteralArgv(frame, filter) : [];
  if (!/^(?:cut|sed|awk|wc)$/.test(filterArgv[0] ?? "")) return undefined;
  // The filter's own rules decide: it must be low when it is given the files as operands.
  const findings = new FindingCollector(frame.files.changes);
  const trialFrame = createChildFrame(frame, { findings, stdin: undefined });
  const output = frame.runners.runArgv(trialFrame, [...filterArgv, ...paths].map(createLiteral));
  if (findings.getFacts().risk !== "low" || output.taint?.secrets) return undefined;
  const context = new Context(frame, sourceArgv[0] as string);
  context.recordStep(sourceArgv, true);
  for (const path of paths) context.use(path);
  return createUnknownValue(`$(${context.name})`);
}
