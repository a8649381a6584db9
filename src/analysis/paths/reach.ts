import { getGlobOptions } from "../languages/shell/options.ts";
import { defineEffect, type Effect } from "../model/effects.ts";
import type { ReadScope } from "../model/read-scope.ts";
import type { Value } from "../model/value.ts";
import { type Frame, getHomeDirectory, getWorkingDirectories } from "../runtime/frame.ts";
import { followSimulatedLinks } from "./links.ts";
import { toAbsolutePath, toDisplayPath } from "./resolve.ts";

export const reachesSecret: Effect = {
  ...defineEffect("probes:readsSecret", "high", "secret", "read"),
  reason: "files:why.secret",
  targetType: "path",
};

function querySecrets(frame: Frame, path: Value, cwd: Value, recursive?: boolean, scope?: ReadScope): string[] {
  const absolutePath = toAbsolutePath(frame, path, cwd);
  const isFullyKnown =
    absolutePath.known ||
    (absolutePath.isPlainToken && absolutePath.text.startsWith("/") && !/[$`…]/.test(absolutePath.text));
  if (!isFullyKnown) return [];
  // The system applies `..` after a link, whereas `absolutePath` has dropped the name before it.
  const unnormalised = path.text.startsWith("/") ? path.text : `${cwd.text}/${path.text}`;
  const probePath = /[^./]\/\.\.(?:\/|$)/.test(path.text) ? unnormalised : toDisplayPath(absolutePath.text);
  const parameters = {
    path: followSimulatedLinks(frame, absolutePath.text, true) ?? probePath,
    home: getHomeDirectory(frame),
    cwd: cwd.text,
    glob: absolutePath.glob ? getGlobOptions(frame) : undefined,
    recursive: recursive || undefined,
    scope,
  };
  return frame.evidence.query("secrets", parameters)?.paths ?? [];
}

/** The files from which reading `path` would show a secret, as far as the probes have found, also if a `cd` fails. */
export function findReachedSecrets(frame: Frame, path: Value, recursive?: boolean, scope?: ReadScope): string[] {
  if (frame.executionHost) return [];
  return getWorkingDirectories(frame).flatMap((cwd) => querySecrets(frame, path, cwd, recursive, scope));
}
