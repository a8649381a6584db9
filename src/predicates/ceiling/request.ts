import { sep } from "node:path";
import type { Step, Target } from "../../analysis/model/facts.ts";
import type { CommandClass } from "../../protocol/predicate.ts";
import type { PythonRequest } from "../python/messages.ts";
import type { CommandRequest } from "../service.ts";
import { classifyCommand } from "./classes/classify.ts";
import { type CommandPart, splitCommand } from "./parts.ts";
import { resolveAffectedPaths, resolveRealPath, toAbsolutePath } from "./paths.ts";
import { type PlainShape, parsePlainShape } from "./shape.ts";

const MAX_COMMAND_LENGTH = 16_384;
export const MAX_STEPS = 256;

export type SimpleCommand = PythonRequest["commands"][number];

/** A command request prepared for ceiling checks, with its paths resolved. */
export interface ResolvedRequest {
  commandRequest: CommandRequest;
  data: PythonRequest;
  shape: PlainShape | undefined;
  /** No predicate may approve it. */
  isIneligible: boolean;
  /** Its simple commands, each as a request of its own, without `cd` and filters. Empty if it can't be split. */
  parts: ResolvedRequest[];
  /** Set on the elements of `parts`. */
  part?: CommandPart;
}

export function isTooLarge({ action, facts }: CommandRequest): boolean {
  return action.command.length > MAX_COMMAND_LENGTH || facts.steps.length > MAX_STEPS;
}

/** False for `2>& 1` and `> /dev/null`. */
export function involvesFile(redirection: string): boolean {
  return !/^\S+ ([\d-]|\/dev\/null)$/.test(redirection);
}

function hasUnknownWord(step: Step): boolean {
  return (
    step.cwd === null ||
    step.argv.includes(null) ||
    step.assignments.some(({ value }) => value === null) ||
    step.redirections.some(({ target }) => target === null)
  );
}

function toSimpleCommand(step: Step): SimpleCommand {
  return {
    argv: step.argv.map((word) => word ?? ""),
    assignments: step.assignments.map(({ name, value }) => `${name}=${value}`),
    redirections: step.redirections.map(({ operator, target }) => `${operator} ${target}`),
    cwd: step.cwd ? resolveRealPath(step.cwd) : "",
  };
}

/** Paths that the findings may omit, or contain with `..` already normalised. */
function listLiteralPaths(step: Step): string[] {
  const redirected = step.redirections.flatMap(({ operator, target }) =>
    target?.startsWith(sep) && !operator.includes("<<") ? [target] : [],
  );
  const parentRelative = step.argv.flatMap((word) =>
    word && /(^|\/)\.\.(\/|$)/.test(word) ? [toAbsolutePath(word, step.cwd ?? sep)] : [],
  );
  return [...redirected, ...parentRelative];
}

function createRequest(commandRequest: CommandRequest, shape: PlainShape | undefined): ResolvedRequest {
  const { action, facts, surroundings } = commandRequest;
  const written = facts.steps.filter((step) => step.origin === "written");
  const targets = facts.findings.flatMap((finding) => finding.targets);
  const getTargetValues = (type: Target["type"]): string[] => [
    ...new Set(targets.filter((target) => target.type === type && target.resolved).map((target) => target.value)),
  ];
  return {
    commandRequest,
    shape,
    parts: [],
    isIneligible:
      facts.risk === "critical" ||
      facts.failure !== undefined ||
      facts.hidesCode ||
      facts.unchecked === true ||
      written.length === 0 ||
      facts.steps.some(hasUnknownWord) ||
      targets.some((target) => !target.resolved),
    data: {
      command: action.command,
      commands: written.map(toSimpleCommand),
      class: null,
      cwd: resolveRealPath(surroundings.cwd),
      workspace: resolveRealPath(surroundings.workspace),
      sandbox: commandRequest.sandbox === "unknown" ? "outside" : commandRequest.sandbox,
      paths: [
        ...new Set([...getTargetValues("path"), ...written.flatMap(listLiteralPaths)].flatMap(resolveAffectedPaths)),
      ],
      hosts: getTargetValues("host"),
      branches: getTargetValues("branch"),
      risk: facts.risk,
      effects: [...new Set(facts.findings.flatMap((finding) => finding.kinds))],
    },
  };
}

function resolvePart(commandRequest: CommandRequest, part: CommandPart): ResolvedRequest {
  const action = { ...commandRequest.action, command: part.source };
  const request = createRequest({ ...commandRequest, action, facts: part.facts }, part.shape);
  request.data.class = classifyCommand(part, request.data) ?? null;
  return { ...request, part };
}

/** Throws if a path can't be resolved. */
export function resolveRequest(commandRequest: CommandRequest): ResolvedRequest {
  const { action, facts } = commandRequest;
  const shape =
    action.shell !== "powershell" && !facts.failure ? parsePlainShape(action.command, action.shell) : undefined;
  const request = createRequest(commandRequest, shape);
  if (!shape || request.isIneligible) return request;
  request.parts = splitCommand(action.command, shape, facts).map((part) => resolvePart(commandRequest, part));
  const classes = new Set<CommandClass | null>(request.parts.map(({ data }) => data.class));
  if (classes.size === 1) request.data.class = request.parts[0]?.data.class ?? null;
  return request;
}
