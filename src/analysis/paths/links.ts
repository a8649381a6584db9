import { createLiteral, type Value } from "../model/value.ts";
import type { Frame } from "../runtime/frame.ts";
import { toCanonicalPath, toDisplayPath } from "./resolve.ts";

const MAX_LINK_DEPTH = 32;
const MAX_CHAIN_LENGTH = 40;

function resolveSimulatedLink({ files }: Frame, path: string, followsLast: boolean): string | undefined {
  const names = path.split("/", MAX_LINK_DEPTH);
  for (let count = 2; count <= names.length; count++) {
    const prefix = names.slice(0, count).join("/");
    const target = files.links.get(prefix);
    if (target !== undefined && (followsLast || prefix !== path)) return target + path.slice(prefix.length);
  }
  return undefined;
}

/** Resolves `path` through any chain of links that the command itself created. */
export function followSimulatedLinks(frame: Frame, path: string, followsLast: boolean): string | undefined {
  let destination: string | undefined;
  for (let count = 0; count < MAX_CHAIN_LENGTH && frame.files.links.size > 0; count++) {
    const next = resolveSimulatedLink(frame, destination ?? path, followsLast);
    if (next === undefined) break;
    destination = next;
  }
  return destination;
}

/** A name with a date or a random part can't be probed, but the directories before it can. */
function followParentLinks(frame: Frame, path: Value): Value[] {
  const [, parent, rest] = /^(\/[^$`*?[]+)(\/.*)$/s.exec(path.text) ?? [];
  if (!parent) return [];
  frame.evidence.requestProbe({ type: "read", path: toDisplayPath(parent) });
  return getLinkDestinations(frame, createLiteral(parent), true).map(({ text }) => ({ ...path, text: text + rest }));
}

/** The destinations of an absolute `path` through links that a probe found or the command itself created. */
export function getLinkDestinations(frame: Frame, path: Value, followsLast: boolean): Value[] {
  if (frame.executionHost) return [];
  if (!path.known) return path.isPlainToken ? followParentLinks(frame, path) : [];
  const probedTarget = frame.evidence.collected.links?.get(toDisplayPath(path.text));
  const simulatedTarget = followSimulatedLinks(frame, path.text, followsLast);
  // The command's own link may point at one that exists already.
  if (simulatedTarget) frame.evidence.requestProbe({ type: "read", path: simulatedTarget });
  const chainedTarget = simulatedTarget && frame.evidence.collected.links?.get(simulatedTarget);
  const matches = frame.evidence.collected.linkedMatches?.get(toDisplayPath(path.text)) ?? [];
  return [
    ...[probedTarget, simulatedTarget, chainedTarget].flatMap((text) =>
      text === undefined ? [] : [{ ...path, text: toCanonicalPath(text) }],
    ),
    ...matches.map(createLiteral),
  ];
}
