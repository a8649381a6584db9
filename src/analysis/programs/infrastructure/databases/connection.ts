import type { Effect } from "../../../model/effects.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import type { Context } from "../../../runtime/context.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import { type EffectTargets, reportOnHost } from "../../../runtime/report-on-host.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import { changesServer, dropsDatabase, inMemory, maintains, opensPrompt, runsUnseen } from "./effects.ts";

const EXTERNAL_EFFECTS = new Set([opensPrompt, runsUnseen, maintains, changesServer]);

/** The target of a client's requests. With no field set, it is a server on this machine. */
export interface DatabaseConnection {
  executionHost?: ExecutionHost;
  /** The file of an embedded database. */
  file?: Value;
  /** An in-memory database is discarded when the program exits. */
  isInMemory?: boolean;
}

/** Adds the network kinds to `effect`, and raises a medium change to high because a remote server may be shared. */
function escalateForRemoteServer(effect: Effect, { name }: ExecutionHost): Effect {
  if (effect.kinds[0] === "read") return { ...effect, kinds: ["network_read"] };
  if (effect === opensPrompt) return { ...effect, kinds: ["execution", "network_read"] };
  const kinds = effect.kinds.includes("network_write") ? effect.kinds : [...effect.kinds, "network_write" as const];
  // A variable such as `$DATABASE_URL` is as likely to name this machine.
  const isShared = effect.risk === "medium" && !name.startsWith("$");
  return isShared ? { ...effect, kinds, risk: "high", reason: "databases:why.shared" } : { ...effect, kinds };
}

/** Test suites drop and create their databases routinely. */
function areTestDatabases(context: Context, targets: EffectTargets): boolean {
  const isTestName = (target: EffectTargets[number]): boolean =>
    target !== undefined && /^test_\w+$|^\w+[_-]test$/.test(context.toTarget(target).value);
  return targets.length > 0 && targets.every(isTestName);
}

export function reportOnConnection(
  context: Context,
  connection: DatabaseConnection,
  effect: Effect,
  targets: EffectTargets = [],
): void {
  const { executionHost, file, isInMemory } = connection;
  const isRead = effect.kinds[0] === "read";
  if (isInMemory) {
    context.report(EXTERNAL_EFFECTS.has(effect) ? effect : inMemory);
  } else if (effect === opensPrompt && executionHost) {
    // The client runs on this machine, so the server is its target.
    const { kinds } = escalateForRemoteServer(effect, executionHost);
    context.report({ ...effect, kinds }, [executionHost.name]);
  } else if (effect === dropsDatabase && !executionHost && !file && areTestDatabases(context, targets)) {
    context.report({ ...effect, risk: "high", reason: "effects:deletesData.reason" }, targets);
  } else if (file) {
    const { pathCategory } = context.locate(file);
    const risk = isRead ? "low" : pathCategory === "temp" ? "medium" : effect.risk;
    if (isRead) context.read(file);
    // The sentence for `use` denies that the content is shown, which a query at the prompt does.
    else if (pathCategory === "workspace") context[effect === opensPrompt ? "read" : "use"](file);
    else context.edit(file);
    if (effect === opensPrompt) context.report(effect, [context.toTarget(file, "path")]);
    else reportOnHost(context, { name: context.resolve(file).text, type: "container" }, { ...effect, risk }, targets);
  } else
    reportOnHost(
      context,
      executionHost,
      executionHost ? escalateForRemoteServer(effect, executionHost) : effect,
      targets,
    );
}

/** Returns a factory of handlers that report an effect on the database server that `getHost` returns. */
export function createConnectionHandlerFactory(
  getHost: (invocation: ProgramInvocation) => ExecutionHost | undefined,
  getTargets: (invocation: ProgramInvocation) => EffectTargets = (invocation) => invocation.targets,
): (effect: Effect) => RuleHandler {
  return (effect) => (invocation) =>
    reportOnConnection(invocation, { executionHost: getHost(invocation) }, effect, getTargets(invocation));
}

/** Makes `path` the target of an embedded database's subsequent statements. */
export function attachDatabaseFile(connection: DatabaseConnection, path: string): void {
  if (path === ":memory:" || !(connection.file || connection.isInMemory)) return;
  connection.file = createLiteral(path);
  connection.isInMemory = false;
}
