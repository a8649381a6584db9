import {
  changesRemote,
  defineEffect,
  deletesRemote,
  type Effect,
  readsRemote,
  showsHelp,
  withWording,
} from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import { isSecretPath } from "../../../paths/secrets.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { makesPublic, readsSecret, uploadsTo } from "../effects.ts";
import { applyEndpointWording } from "./endpoint.ts";
import { isPublicAccessGrant } from "./verbs.ts";

const downloadsObjects = defineEffect("infrastructure:downloadsObjects", "medium", "network_read");
const deletesObjects = defineEffect("infrastructure:deletesObjects", "high", "deletion", "network_write");
const deletesUnmatched = defineEffect("infrastructure:deletesUnmatched", "high", "deletion", "network_write");

const RECURSIVE_OPTION = "--recursive";
const MIRROR_OPTIONS = "--delete --delete-unmatched-destination-objects --delete-removed --delete-destination";

function isRemote({ text }: Value): boolean {
  return /^(?:s3|gs|https?):\/\//.test(text);
}

function isMirror(invocation: ProgramInvocation): boolean {
  return invocation.hasOption(MIRROR_OPTIONS) && invocation.getOptionValue("--delete-destination")?.text !== "false";
}

export function reportObjectDownload(
  invocation: ProgramInvocation,
  objects: readonly Value[] = invocation.operands,
): void {
  invocation.report(
    objects.some(({ text }) => isSecretPath(text.toLowerCase())) ? readsSecret : downloadsObjects,
    objects,
  );
}

function reportLocalCopy(
  invocation: ProgramInvocation,
  sources: readonly Value[],
  destination: Value,
  recursive: boolean,
): void {
  if (destination.text === "-") {
    reportObjectDownload(invocation, sources);
    return;
  }
  invocation.report(downloadsObjects, sources);
  const isDirectoryDestination =
    !recursive && (destination.text.endsWith("/") || invocation.locate(destination).isWholeCategory);
  const toDestinationPath = (source: Value): Value => ({
    ...destination,
    text: `${destination.text}/${source.text.split("/").at(-1)}`,
  });
  const keepsExisting =
    invocation.hasOption("--no-clobber") || (invocation.name === "s3cmd get" && !invocation.hasOption("--force"));
  const wording = keepsExisting ? "writesUnlessExists" : recursive ? "copiesTo" : undefined;
  for (const path of isDirectoryDestination ? sources.map(toDestinationPath) : [destination])
    invocation.overwrite(path, undefined, { wording });
  if (isMirror(invocation))
    invocation.delete(destination, { recursive: true, mirrored: true, wording: "deletesUnmatched" });
}

/** `cp`, `mv` and `sync`, in either direction. */
export function analyseTransfer(invocation: ProgramInvocation): void {
  const verb = invocation.parsed.subcommands.at(-1) ?? "";
  const recursive = invocation.hasOption(RECURSIVE_OPTION) || verb.endsWith("sync") || verb === "s";
  const sources = invocation.operands.slice(0, -1);
  const destination = invocation.operands.at(-1);
  if (!destination || (sources.length === 0 && destination.text === "help")) {
    invocation.report(destination ? showsHelp : readsRemote);
    return;
  }
  const localSources = sources.filter((source) => !isRemote(source));
  const remoteSources = sources.filter(isRemote);
  for (const source of localSources) invocation.read(source, { recursive });
  // With no remote source, a destination that is not known must be the remote end.
  if (isRemote(destination) || (!destination.known && remoteSources.length === 0)) {
    invocation.report(applyEndpointWording(invocation, localSources.length > 0 ? uploadsTo : changesRemote), [
      destination,
    ]);
    if (isMirror(invocation)) invocation.report(deletesUnmatched, [destination]);
    if (isPublicAccessGrant(invocation) || invocation.hasOption("--acl-public"))
      invocation.report(makesPublic, [destination]);
  } else reportLocalCopy(invocation, sources, destination, recursive);
  if (verb !== "mv") return;
  if (remoteSources.length > 0) invocation.report(withWording(deletesRemote, "deletesMoved"), remoteSources);
  for (const source of localSources) invocation.delete(source, { recursive });
}

export function analyseObjectRemoval(invocation: ProgramInvocation): void {
  if (invocation.args.length === 1 && invocation.args[0]?.text === "help") {
    invocation.report(showsHelp);
    return;
  }
  const isBulkDeletion =
    invocation.hasOption(`${RECURSIVE_OPTION} --force`) || invocation.operands.some(({ text }) => text.includes("*"));
  const isWholeBucket =
    invocation.operands.some(({ text }) => /^\w+:\/\/[^/]+\/?\**$/.test(text)) && !invocation.hasOption("--include");
  const bulkEffect: Effect = isWholeBucket ? { ...deletesObjects, risk: "critical" } : deletesObjects;
  invocation.report(applyEndpointWording(invocation, isBulkDeletion ? bulkEffect : deletesRemote), invocation.operands);
}
