import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isSecretPath } from "../../analysis/paths/secrets.ts";
import type { Ceiling } from "../../protocol/predicate.ts";
import {
  type ClassifiedArgument,
  classifyArguments,
  mayTakeValue,
  parsePlainUrlHost,
  parsePushedBranch,
} from "./arguments.ts";
import { TASK_KEY } from "./classes/classify.ts";
import { isInDirectories, toAbsolutePath } from "./paths.ts";
import { findProgramProfile } from "./programs.ts";
import type { ResolvedRequest, SimpleCommand } from "./request.ts";
import { selectsTests } from "./test-selection.ts";
import { admitsVariables } from "./variables.ts";

export type CommandViolation = "command" | "argument" | "variable" | "redirection" | "cwd";

/** Test runners that execute whatever file an operand names. */
const EXECUTING_RUNNER = /^(?:--test|mocha|pytest|rspec|phpunit)$/;
/** To a program that isn't listed, anything else could be code, a setting or an address. */
const PLAIN_WORD = /^[\p{L}\p{N}_./][\p{L}\p{N}_./-]*$/u;

export function listRemotes({ commandRequest }: ResolvedRequest): string[] {
  const targets = commandRequest.facts.findings.flatMap((finding) => finding.targets);
  return [...new Set(targets.filter(({ type }) => type === "remote").map(({ value }) => value))];
}

function admitsPush(
  ceiling: Ceiling,
  request: ResolvedRequest,
  operands: ClassifiedArgument[],
  prefixLength: number,
): boolean {
  const [remote, ...refspecs] = operands;
  if (!remote || refspecs.length === 0) {
    // The probes have read the destination from git's configuration.
    const remotes = listRemotes(request);
    return (
      request.data.branches.length > 0 && remotes.length > 0 && remotes.every((name) => ceiling.remotes?.includes(name))
    );
  }
  if (remote.index >= prefixLength && !ceiling.remotes?.includes(remote.word)) return false;
  return refspecs.every(({ word }) => {
    // The branches that the analysis found are checked with its other targets.
    if (word === "HEAD") return refspecs.length === 1 && request.data.branches.length > 0;
    return ceiling.branches.includes(parsePushedBranch(word) ?? "");
  });
}

function admitsArguments(
  ceiling: Ceiling,
  request: ResolvedRequest,
  command: SimpleCommand,
  prefixLength: number,
): boolean {
  const program = findProgramProfile(command.argv)?.program;
  const allArguments = classifyArguments(command.argv, request.shape?.hasGlobs ?? true);
  const extraArguments = allArguments.filter(({ index }) => index >= prefixLength);
  const restrictedOptions = extraArguments.filter(({ type }) => type === "guarded" || type === "unknown");
  const flags = ceiling.flags ?? [];
  const isAllowedFlag = ({ type, word, index }: ClassifiedArgument): boolean =>
    flags.includes(word) || (type === "guarded" && flags.includes(command.argv[index] ?? ""));
  if (!restrictedOptions.every(isAllowedFlag)) return false;
  const endsInOption = allArguments.some((argument) => argument.index === prefixLength - 1 && mayTakeValue(argument));
  if (program?.family === "run" && endsInOption && extraArguments[0]?.type === "operand") return false;

  const filterOperands = (list: ClassifiedArgument[]): ClassifiedArgument[] =>
    list.filter(({ type }) => type === "operand");
  if (program?.family === "push") return admitsPush(ceiling, request, filterOperands(allArguments), prefixLength);
  const operands = filterOperands(extraArguments).map(({ word }) => word);
  if (program?.family === "fetch") return operands.every((url) => ceiling.hosts.includes(parsePlainUrlHost(url) ?? ""));
  // A command with unknowns could execute arbitrary code.
  const mayRunAnything = request.commandRequest.facts.unknowns.length > 0;
  if (!program && extraArguments.length > 0 && mayRunAnything && !ceiling.effects.includes("execution")) return false;
  if (operands.some((word) => isSecretPath(toAbsolutePath(word, command.cwd).toLowerCase(), true))) return false;
  if (!operands.every((word) => ceiling.extensions?.includes(extname(word)) ?? true)) return false;
  // `make docs install` runs a second task.
  const tasks = request.commandRequest.facts.findings.flatMap(({ key, targets }) => (key === TASK_KEY ? targets : []));
  if (!program && tasks.some(({ value }) => operands.includes(value))) return false;
  const runners = command.argv.slice(0, prefixLength).filter((word) => EXECUTING_RUNNER.test(word));
  if (runners.length > 0 && !operands.every((word) => selectsTests(word, runners, command.cwd))) return false;
  const operandPattern = program ? program.operand : PLAIN_WORD;
  return operands.every(
    (word) => (operandPattern?.test(word) ?? true) && isInDirectories(word, command.cwd, ceiling.folders),
  );
}

function findPrefixViolation(
  ceiling: Ceiling,
  request: ResolvedRequest,
  command: SimpleCommand,
): CommandViolation | undefined {
  const prefixes = ceiling.prefixes.filter((prefix) => prefix.every((word, index) => word === command.argv[index]));
  if (prefixes.length === 0) return "command";
  if (command.cwd !== (ceiling.workdir ?? ceiling.cwd)) return "cwd";
  if (!admitsVariables(ceiling, command.assignments)) return "variable";
  return prefixes.some((prefix) => admitsArguments(ceiling, request, command, prefix.length)) ? undefined : "argument";
}

/** Checks every simple command, assignment and redirection against a ceiling that isn't exact. */
export function findCommandViolation(ceiling: Ceiling, request: ResolvedRequest): CommandViolation | undefined {
  const { commands } = request.data;
  if (request.shape?.commands.length !== commands.length) return "command";
  const unusedCompanions = [...(ceiling.companions ?? [])];
  let prefixCommandCount = 0;
  for (const command of commands) {
    const isAdmitted = (redirection: string): boolean => ceiling.redirections?.includes(redirection) ?? false;
    if (!command.redirections.every(isAdmitted)) return "redirection";
    const companionIndex = unusedCompanions.findIndex((argv) => isDeepStrictEqual(argv, command.argv));
    if (companionIndex < 0) {
      prefixCommandCount++;
      const violation = findPrefixViolation(ceiling, request, command);
      if (violation) return violation;
      continue;
    }
    unusedCompanions.splice(companionIndex, 1);
    if (command.assignments.length > 0) return "variable";
    if (command.argv[0] !== "cd" && command.cwd !== (ceiling.workdir ?? ceiling.cwd)) return "cwd";
  }
  return prefixCommandCount > 0 ? undefined : "command";
}
