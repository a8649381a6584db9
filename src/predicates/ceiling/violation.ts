import { isDeepStrictEqual } from "node:util";
import { isWithinNative } from "../../platform/path-containment.ts";
import { type EffectKind, riskExceeds, SANDBOX_LEVELS } from "../../protocol/levels.ts";
import type { Ceiling } from "../../protocol/predicate.ts";
import { findClassViolation } from "./classes/violation.ts";
import { computePin, computePins } from "./pins.ts";
import { type CommandViolation, findCommandViolation } from "./prefixes.ts";
import type { ResolvedRequest } from "./request.ts";

export type CeilingViolation =
  CommandViolation | "barred" | "sandbox" | "risk" | "effect" | "path" | "host" | "branch" | "script";

function admitsSandbox(ceiling: Ceiling, { data, commandRequest }: ResolvedRequest): boolean {
  if (ceiling.sandbox === "outside" || ceiling.sandbox === "unknown") return true;
  if (SANDBOX_LEVELS.indexOf(data.sandbox) > SANDBOX_LEVELS.indexOf(ceiling.sandbox)) return false;
  const added = commandRequest.surroundings.addedPermissions;
  return added ? isDeepStrictEqual(added, ceiling.permissions) : data.sandbox === "inside";
}

/** The analysis may name a host without its port. Ports in URLs are checked with the arguments. */
function admitsHost(ceiling: Ceiling, host: string): boolean {
  return ceiling.hosts.some((allowed) => [allowed, allowed.replace(/:\d+$/, "")].includes(host.toLowerCase()));
}

/** A class pins many definitions, of which a command depends on few. One that it doesn't list must still be absent. */
function matchesPins({ pins, class: commandClass }: Ceiling, request: ResolvedRequest): boolean {
  if (!pins) return true;
  if (!commandClass) return Object.entries(pins).every(([path, pin]) => computePin(path) === pin);
  return Object.entries(computePins(request, false)).every(([path, pin]) => (pins[path] ?? "absent") === pin);
}

/** The first limit of `ceiling` that `request` exceeds without being split into its parts. */
export function findDirectViolation(ceiling: Ceiling, request: ResolvedRequest): CeilingViolation | undefined {
  const { data } = request;
  if (request.isIneligible) return "barred";
  if (ceiling.class ? !isWithinNative(data.cwd, ceiling.cwd) : data.cwd !== ceiling.cwd) return "cwd";
  if (!admitsSandbox(ceiling, request)) return "sandbox";
  if (ceiling.exact === undefined) {
    const violation = (ceiling.class ? findClassViolation : findCommandViolation)(ceiling, request);
    if (violation) return violation;
  } else if (data.command !== ceiling.exact) {
    return "command";
  } else if (request.part && !(request.part.isOnlyPart && data.commands[0]?.cwd === ceiling.cwd)) {
    // Another command in the line could change what the exact one does.
    return "command";
  }
  if (riskExceeds(data.risk, ceiling.risk)) return "risk";
  const isAdmittedEffect = (effect: EffectKind): boolean =>
    ceiling.effects.includes(effect) || (effect === "read" && ceiling.class !== undefined);
  if (!data.effects.every(isAdmittedEffect)) return "effect";
  const singlePaths = new Set(ceiling.paths);
  const admitsPath = (path: string): boolean =>
    singlePaths.has(path) || ceiling.folders.some((directory) => isWithinNative(path, directory));
  if (!data.paths.every(admitsPath)) return "path";
  if (!data.hosts.every((host) => admitsHost(ceiling, host))) return "host";
  if (!data.branches.every((branch) => ceiling.branches.includes(branch))) return "branch";
  return matchesPins(ceiling, request) ? undefined : "script";
}

/** The first limit of `ceiling` that `request` exceeds, if any. Throws if a path can't be resolved. */
export function findViolation(ceiling: Ceiling, request: ResolvedRequest): CeilingViolation | undefined {
  const violation = findDirectViolation(ceiling, request);
  if (!violation || request.parts.length === 0) return violation;
  const partViolation = request.parts.map((part) => findDirectViolation(ceiling, part)).find(Boolean);
  // "command" says the least, so the other check's limit is preferred.
  return partViolation === "command" ? violation : partViolation;
}
