import { posix } from "node:path";
import { riskExceeds } from "../../protocol/levels.ts";
import type { Facts, Phrase, ProbeRequest } from "../model/facts.ts";
import { measureClean } from "./clean.ts";
import { measureDeletion } from "./deletion.ts";
import { measureDiscard } from "./discard.ts";
import type { EvidenceCollector } from "./evidence-collector.ts";
import type { ProbeContext } from "./probe-context.ts";
import { measureForcePush } from "./push.ts";
import { measureStagedSecrets } from "./staging.ts";

const MAX_PHRASES_PER_TYPE = 3;

/** `undefined` means that it could not be measured. */
type Measurer = (probeContext: ProbeContext, probeRequest: ProbeRequest) => Promise<Phrase[] | undefined>;

const MEASURERS = new Map<string, Measurer>([
  ["force-push", measureForcePush],
  ["discard", measureDiscard],
  ["clean", measureClean],
  ["stage", measureStagedSecrets],
]);

async function describeLinks(collector: EvidenceCollector): Promise<Phrase[]> {
  const { disk } = collector.probeContext;
  const phrases = new Map<string, Phrase>();
  for (const { probeRequest, linkDestination, paths, unnormalizedPath } of collector.operands) {
    const path = unnormalizedPath ?? probeRequest.path;
    const [real] = paths;
    if (linkDestination)
      phrases.set(path, { key: "probes:link.leads", values: { path, destination: linkDestination } });
    else if (
      probeRequest.type === "delete" &&
      real &&
      probeRequest.details?.glob !== "true" &&
      (await disk.getStats(real))?.isSymbolicLink()
    ) {
      const text = await disk.readLink(real);
      if (text)
        phrases.set(path, { key: "probes:link.only", values: { path, destination: posix.resolve(path, "..", text) } });
    }
  }
  return [...phrases.values()].slice(0, MAX_PHRASES_PER_TYPE);
}

async function describeWrites({ probeContext, operands }: EvidenceCollector, { findings }: Facts): Promise<Phrase[]> {
  const replaced = new Set(
    findings
      .filter(({ key }) => key !== "files:edit")
      .flatMap(({ kinds, targets }) => (kinds.includes("overwrite") ? targets.map(({ value }) => value) : [])),
  );
  const phrases = new Map<string, Phrase>();
  for (const { probeRequest, paths, linkDestination } of operands) {
    const path = linkDestination ?? probeRequest.path;
    const entry =
      probeRequest.type === "write" && paths.length === 1 && paths[0]
        ? await probeContext.disk.getStats(paths[0])
        : undefined;
    if (entry?.isFile() && (replaced.has(path) || replaced.has(probeRequest.path)))
      phrases.set(path, { key: "probes:write.exists", values: { path, bytes: entry.size } });
    else if (entry === null && !linkDestination) phrases.set(path, { key: "probes:write.isNew", values: { path } });
  }
  return [...phrases.values()].slice(0, MAX_PHRASES_PER_TYPE);
}

/** The measured facts for a report. */
export async function measureEffects(collector: EvidenceCollector, facts: Facts): Promise<Phrase[]> {
  const { probeContext } = collector;
  const deletions = collector.operands.filter((operand) => operand.probeRequest.type === "delete");
  const pathPhrases = [...(await describeLinks(collector)), ...(await describeWrites(collector, facts))];
  // A count that covers only some steps of a type would be mistaken for the total.
  const uncountable = new Set(
    facts.wanted?.filter(({ details }) => details?.countable === "false").map(({ type }) => type),
  );
  const measurableRequests = (facts.wanted ?? []).filter(({ type }) => MEASURERS.has(type) && !uncountable.has(type));
  // Below high risk, the only unrecoverable files are build output or temporary files.
  const describesLosses = riskExceeds(facts.risk, "medium");
  const results = await Promise.all([
    ...measurableRequests
      .slice(0, MAX_PHRASES_PER_TYPE * MEASURERS.size)
      .map((probeRequest) => MEASURERS.get(probeRequest.type)?.(probeContext, probeRequest)),
    deletions.length > 0 ? measureDeletion(probeContext, deletions, describesLosses) : [],
  ]);
  const complete = collector.complete && !results.includes(undefined) && results.length > measurableRequests.length;
  return [
    ...pathPhrases,
    ...results.flatMap((phrases) => phrases ?? []),
    ...(complete ? [] : [{ key: "probes:incomplete" }]),
  ];
}
