import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, sep } from "node:path";
import { isWithinNative } from "../../platform/path-containment.ts";
import { type EffectKind, riskExceeds } from "../../protocol/levels.ts";
import type { Ceiling } from "../../protocol/predicate.ts";
import { findBroadRuleExample } from "../../report/saved/broad-rules.ts";
import { classifyArguments, mayTakeValue, parsePlainUrlHost, parsePushedBranch } from "../ceiling/arguments.ts";
import { listRestrictedOptions } from "../ceiling/classes/violation.ts";
import { getGlobBase, resolveEntryPath, resolveRealPath, toAbsolutePath } from "../ceiling/paths.ts";
import { computePins, computeProjectPins } from "../ceiling/pins.ts";
import { listRemotes } from "../ceiling/prefixes.ts";
import { findProgramProfile, type ProgramFamily } from "../ceiling/programs.ts";
import { involvesFile, type ResolvedRequest, type SimpleCommand } from "../ceiling/request.ts";
import { listSignificantVariables } from "../ceiling/variables.ts";
import { findViolation } from "../ceiling/violation.ts";

export const SCOPE_NAMES = ["similar", "wider", "exact"] as const;

/** A ceiling that may be offered for a request. All of it comes from the request, and none from the model. */
export interface CandidateScope {
  name: (typeof SCOPE_NAMES)[number];
  ceiling: Ceiling;
  /** Its program isn't listed, so it is offered only where the model has written code to narrow it. */
  needsModel?: boolean;
}

const COMPANIONS = new Set(["cd", "tail", "head", "wc", "grep", "sort", "uniq", "jq", "cat", "echo", "true"]);
const READ_EFFECTS: readonly EffectKind[] = ["read", "network_read"];
const SCRIPT_EFFECTS: readonly EffectKind[] = [...READ_EFFECTS, "creation", "overwrite", "execution"];
const REPEATED_EFFECTS: readonly EffectKind[] = [...READ_EFFECTS, "creation", "execution"];
const REPEATED_FINDINGS = new Set([
  "git:pushes",
  "development:editsSources",
  "development:cleansBuild",
  "development:probablyCleans",
]);
const DISPOSABLE_EXTENSION = /^\.(bak|tmp|log|orig|rej|swp|out|o|pyc|pid|prof)$/;
const MAX_DIRECTORIES = 3;
const MAX_PATHS = 50;

const deduplicate = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** The simple commands, excluding companions such as a leading `cd` and trailing filters. */
export function getMainCommands({ data }: ResolvedRequest): SimpleCommand[] {
  const main = data.commands.filter(({ argv }) => !COMPANIONS.has(argv[0] ?? ""));
  return main.length > 0 ? main : data.commands.filter(({ argv }) => argv[0] !== "cd").slice(0, 1);
}

function createBaseCeiling(request: ResolvedRequest, isExact: boolean): Ceiling {
  const { data, commandRequest } = request;
  const pins = computePins(request, isExact);
  const permissions = data.sandbox === "outside" ? undefined : commandRequest.surroundings.addedPermissions;
  return {
    prefixes: [],
    folders: [],
    hosts: data.hosts.map((host) => host.toLowerCase()),
    branches: data.branches,
    cwd: data.cwd,
    sandbox: data.sandbox,
    risk: data.risk,
    effects: data.effects,
    ...(Object.keys(pins).length > 0 && { pins }),
    ...(permissions && { permissions }),
  };
}

function createExactCeiling(request: ResolvedRequest): Ceiling {
  const { command, commands, paths } = request.data;
  // What a glob matches may change, within the directory that it names.
  const globbed = request.commandRequest.facts.findings
    .flatMap(({ targets }) => targets)
    .filter(({ type, value }) => type === "path" && getGlobBase(value) !== value);
  const directories = deduplicate(globbed.map(({ value }) => resolveRealPath(getGlobBase(value))));
  return {
    ...createBaseCeiling(request, true),
    prefixes: deduplicate(commands.map(({ argv }) => argv).filter((argv) => argv.length > 0)),
    folders: directories,
    paths: paths.filter((path) => !directories.some((directory) => isWithinNative(path, directory))),
    exact: command,
  };
}

function getOperands({ argv }: SimpleCommand): string[] {
  return classifyArguments(argv, false).flatMap(({ type, word }) => (type === "operand" ? [word] : []));
}

/** The program's name, and every word up to the last option that isn't ordinary, with what may be its value. */
function getPrefix({ argv }: SimpleCommand): string[] {
  const { program, headLength = 1 } = findProgramProfile(argv) ?? {};
  const allArguments = classifyArguments(argv, false);
  const last = allArguments.findLast(({ type }) => type === "unknown");
  if (!last || (program && program.family !== "run")) return argv.slice(0, headLength);
  const hasValue = mayTakeValue(last) && !argv[last.index + 1]?.startsWith("-");
  return argv.slice(0, last.index + (hasValue ? 2 : 1));
}

function isDirectory(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function isRecursive({ argv }: SimpleCommand): boolean {
  return classifyArguments(argv, false).some(({ word }) => /^(-r|-R|--recursive)$/.test(word));
}

/** The directories that a command's operands name or lie in. */
function getOperandDirectories(command: SimpleCommand, family: ProgramFamily): string[] {
  return getOperands(command).map((word) => {
    const path = toAbsolutePath(word, command.cwd);
    if (getGlobBase(path) !== path) return resolveRealPath(getGlobBase(path));
    const namesDirectory = family === "clean" ? isRecursive(command) : family === "read" && isDirectory(path);
    return namesDirectory ? resolveEntryPath(path) : dirname(resolveEntryPath(path));
  });
}

/** The ceiling fields that generalise a command of `family`, the most likely first. */
function listGeneralizations(
  family: ProgramFamily,
  main: SimpleCommand[],
  request: ResolvedRequest,
): Partial<Ceiling>[] {
  const { workspace, branches } = request.data;
  const operands = main.flatMap(getOperands);
  if (family === "run") return [{ folders: deduplicate(main.map(({ cwd }) => cwd)) }];
  if (family === "commit") return [{ folders: [workspace] }];
  if (family === "fetch") return [{ hosts: deduplicate(operands.flatMap((url) => parsePlainUrlHost(url) ?? [])) }];
  if (family === "push") {
    const pushed = deduplicate([...branches, ...operands.slice(1).flatMap((word) => parsePushedBranch(word) ?? [])]);
    return main.length === 1
      ? [{ remotes: operands.length > 0 ? operands.slice(0, 1) : listRemotes(request), branches: pushed }]
      : [];
  }
  const directories = deduplicate(main.flatMap((command) => getOperandDirectories(command, family)));
  if (directories.length === 0) return [];
  if (family !== "clean") return [{ folders: directories }];
  if (directories.some((directory) => isWithinNative(workspace, directory))) return [];
  if (!main.every(isRecursive)) {
    // Deleting one file says nothing about its neighbours of other types.
    const extensions = deduplicate(operands.map((word) => extname(word)));
    return extensions.every((extension) => DISPOSABLE_EXTENSION.test(extension))
      ? [{ folders: directories, extensions }]
      : [];
  }
  const parents = deduplicate(directories.map(dirname));
  const parentsAreInside = parents.every((parent) => parent !== workspace && isWithinNative(parent, workspace));
  return parentsAreInside ? [{ folders: directories }, { folders: parents }] : [{ folders: directories }];
}

/** For a program that isn't listed: a local script with other words, or a known reader with another last word. */
function generalizeUnlistedProgram(main: SimpleCommand[], request: ResolvedRequest): Partial<Ceiling>[] {
  const { facts } = request.commandRequest;
  const [command] = main;
  if (!command || main.length > 1) return [];
  const { argv, cwd } = command;
  const pinned = Object.keys(computePins(request, false));
  const script = argv.slice(0, 2).findLastIndex((word) => pinned.includes(toAbsolutePath(word, cwd)));
  const isLocalScript =
    script >= 0 && isWithinNative(resolveRealPath(toAbsolutePath(argv[script] ?? "", cwd)), request.data.workspace);
  const isUnderstood = facts.unknowns.length === 0 && facts.steps.every((step) => step.origin === "written");
  const allowedEffects = isLocalScript ? SCRIPT_EFFECTS : READ_EFFECTS;
  if (!(isLocalScript || isUnderstood) || !request.data.effects.every((kind) => allowedEffects.includes(kind)))
    return [];
  const length = Math.max(getPrefix(command).length, isLocalScript ? script + 1 : Math.max(2, argv.length - 1));
  return length > argv.length ? [] : [{ prefixes: [argv.slice(0, length)], folders: [cwd] }];
}

function isTooWide(directory: string, { commandRequest }: ResolvedRequest): boolean {
  const shared = [commandRequest.surroundings.home, tmpdir()].map(resolveRealPath);
  return directory.split(sep).length < 3 || shared.some((path) => isWithinNative(path, directory));
}

function createPrefixScopes(request: ResolvedRequest): CandidateScope[] {
  const { data } = request;
  const main = getMainCommands(request);
  const [first] = main;
  const [family, ...otherFamilies] = new Set(main.map(({ argv }) => findProgramProfile(argv)?.program.family));
  if (!first || !request.shape || otherFamilies.length > 0) return [];
  if (riskExceeds(data.risk, family === "clean" ? "high" : "medium")) return [];
  const lists = {
    companions: data.commands.filter((command) => !main.includes(command)).map(({ argv }) => argv),
    flags: deduplicate(
      main.flatMap(({ argv }) =>
        classifyArguments(argv, false).flatMap(({ type, word }) => (type === "guarded" ? word : [])),
      ),
    ),
    variables: listSignificantVariables(first.assignments),
    redirections: deduplicate(data.commands.flatMap(({ redirections }) => redirections)),
  };
  // Varying the arguments of `cat` or `curl` would control the content of the redirection's target.
  if (family !== "run" && lists.redirections.some(involvesFile)) return [];
  const common: Ceiling = {
    ...createBaseCeiling(request, false),
    prefixes: deduplicate(main.map(getPrefix)),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    ...(first.cwd !== data.cwd && { workdir: first.cwd }),
  };
  return (family ? listGeneralizations(family, main, request) : generalizeUnlistedProgram(main, request)).flatMap(
    (generalization, index) => {
      const { folders: directories = [] } = generalization;
      if (directories.length > MAX_DIRECTORIES || directories.some((directory) => isTooWide(directory, request)))
        return [];
      const paths = data.paths.filter((path) => !directories.some((directory) => isWithinNative(path, directory)));
      const ceiling = { ...common, ...generalization, ...(paths.length > 0 && { paths }) };
      return [{ name: index === 0 ? "similar" : "wider", ceiling, needsModel: !family }];
    },
  );
}

function createClassScopes(request: ResolvedRequest): CandidateScope[] {
  const { class: commandClass, workspace } = request.data;
  const [first] = request.parts;
  const command = first?.data.commands[0];
  if (!commandClass || !command || isTooWide(workspace, request)) return [];
  const base = createBaseCeiling(request, false);
  const variables = listSignificantVariables(command.assignments);
  const flags = deduplicate(request.parts.flatMap(listRestrictedOptions));
  const ceiling: Ceiling = {
    ...base,
    class: commandClass,
    cwd: workspace,
    folders: [workspace],
    effects: deduplicate(request.parts.flatMap(({ data }) => data.effects)),
    pins: { ...(commandClass === "checks" && computeProjectPins(workspace)), ...base.pins },
    ...(commandClass === "reads" && { service: command.argv[0], ...(flags.length > 0 && { flags }) }),
    ...(variables.length > 0 && { variables }),
  };
  return [{ name: "similar", ceiling }];
}

/** Whether people run this very command again. Publishing, rewriting history and adding a package are done once. */
function isRepeatable({ commandRequest: { facts } }: ResolvedRequest): boolean {
  return (
    !riskExceeds(facts.risk, "medium") &&
    facts.findings.every(({ key, kinds, targets }) =>
      kinds.includes("install")
        ? targets.length === 0
        : REPEATED_FINDINGS.has(key) || kinds.every((kind) => REPEATED_EFFECTS.includes(kind)),
    )
  );
}

/** The ceiling for a `prefix` that the model or Codex proposes, unless it is broad or doesn't admit `request`. */
export function createProposedScope(request: ResolvedRequest, prefix: readonly string[]): CandidateScope | undefined {
  const [part, ...otherParts] = request.parts;
  const command = part?.data.commands[0];
  if (!part || !command || otherParts.length > 0 || !isRepeatable(part) || findBroadRuleExample(prefix))
    return undefined;
  if (part.data.effects.includes("install") || isTooWide(command.cwd, request)) return undefined;
  // The words that select the code to run must be fixed by the prefix.
  const { findings, steps } = part.commandRequest.facts;
  // The services of the project's compose file may vary.
  const namesServices = /\bcompose (?:up|start)\b/.test(prefix.join(" "));
  const codeTargets = findings.flatMap(({ kinds, targets }) =>
    kinds.includes("execution") && !namesServices ? targets : [],
  );
  const codeNames = [...steps.map(({ argv }) => argv[0] ?? ""), ...codeTargets.map(({ value }) => value)];
  const rest = command.argv.slice(prefix.length);
  if (rest.some((word) => codeNames.some((name) => basename(name) === basename(word)))) return undefined;
  const flags = rest.filter((word) => word.startsWith("-"));
  const variables = listSignificantVariables(command.assignments);
  const ceiling: Ceiling = {
    ...createBaseCeiling(part, false),
    prefixes: [[...prefix]],
    folders: [command.cwd],
    ...(flags.length > 0 && { flags }),
    ...(variables.length > 0 && { variables }),
    ...(command.cwd !== part.data.cwd && { workdir: command.cwd }),
  };
  return findViolation(ceiling, request) ? undefined : { name: "similar", ceiling };
}

/** The ceilings that admit this request, the most useful first. A one-off command has none. */
export function createScopes(request: ResolvedRequest): CandidateScope[] {
  if (request.isIneligible) return [];
  const selectAdmitting = (scopes: CandidateScope[]): CandidateScope[] =>
    scopes.filter(({ ceiling }) => (ceiling.paths?.length ?? 0) <= MAX_PATHS && !findViolation(ceiling, request));
  // Filters and `cd` fall under any ceiling, so they are left out of it.
  const [part, ...otherParts] = request.parts;
  const subject = part && otherParts.length === 0 ? part : request;
  let scopes = selectAdmitting(createClassScopes(request));
  if (scopes.length === 0) scopes = selectAdmitting(createPrefixScopes(subject));
  const { proposedPrefix } = request.commandRequest;
  const proposed =
    proposedPrefix && scopes.every(({ needsModel }) => needsModel) && createProposedScope(request, proposedPrefix);
  if (proposed) scopes = [proposed];
  const hasDerivedScope = scopes.some(({ needsModel }) => !needsModel);
  if (!hasDerivedScope && !isRepeatable(request)) return scopes;
  // Beside a wider ceiling, the exact command is worth its lines only for a deletion.
  const needsModel = hasDerivedScope && !request.data.effects.includes("deletion");
  const ceiling = createExactCeiling(subject.data.commands[0]?.cwd === request.data.cwd ? subject : request);
  return [...scopes, ...selectAdmitting([{ name: "exact", ceiling, needsModel }])];
}
