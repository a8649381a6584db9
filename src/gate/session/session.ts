import type { ConfigLayers } from "../../codex/config/layers.ts";
import type { Engine } from "../../codex/engine/engine.ts";
import { createPredicateService } from "../../predicates/index.ts";
import type { PredicateService } from "../../predicates/service.ts";
import type { Predicate } from "../../protocol/predicate.ts";
import type { ReviewerProgram } from "../../reviewer/reviewer-process.ts";
import type { Settings } from "../../settings/settings.ts";
import { DecisionLogger } from "../approvals/decision-logger.ts";
import { PendingApprovals } from "../approvals/pending-approvals.ts";
import { ApprovalPipeline } from "../approvals/pipeline.ts";
import { PredicateController } from "../approvals/predicate-controller.ts";
import { Relay } from "../relay/relay.ts";
import { filterConfigWarnings } from "./config-warnings.ts";
import { handleConfigWrites } from "./config-writes.ts";
import { Display, type Surface } from "./display.ts";
import { EnvironmentTracker } from "./environments.ts";
import { handleHandshake } from "./handshake.ts";
import { handleInspectCommand } from "./inspect-command.ts";
import { ReviewerSelector } from "./reviewer-choice.ts";
import { ThreadRegistry } from "./threads.ts";
import { warmUpOnFirstTurn } from "./warm-up.ts";

export interface GateSessionOptions {
  surface: Surface;
  binary: string;
  layers: ConfigLayers;
  settings: Settings;
  program?: ReviewerProgram;
  approveForMe: boolean;
  predicatesForRun: readonly Predicate[];
  /** Installs the launcher's hooks, which see each request before the session's own. */
  installHooks?(relay: Relay): void;
  afterConfigSave?(): Promise<void>;
  /** Called for each approval that the gate or the reviewer denies. */
  onDenial?(): void;
}

/**
 * The gate around one engine. Hooks run in the order in which they are installed:
 *
 * 1. The launcher's hooks, the warning filter, the handshake and config writes.
 * 2. The tracking of threads and of their reviewer, and the predicates' slash command.
 * 3. The approval pipeline, which receives every approval request before the client does.
 */
export class GateSession {
  readonly relay: Relay;
  readonly threads: ThreadRegistry;
  private readonly stopConfigWrites: () => Promise<void>;
  private readonly predicateService: PredicateService;
  private readonly pendingApprovals: PendingApprovals;
  private readonly logger: DecisionLogger;
  readonly engine: Engine;

  constructor(engine: Engine, options: GateSessionOptions) {
    this.engine = engine;
    const { surface, settings, layers } = options;
    const relay = new Relay(engine.peer);
    options.installHooks?.(relay);
    filterConfigWarnings(relay);
    handleHandshake(relay, surface);
    this.stopConfigWrites = handleConfigWrites(
      relay,
      options.binary,
      layers,
      options.afterConfigSave ?? (async () => {}),
    );
    const threads = new ThreadRegistry(relay);
    const display = new Display(relay, surface, settings);
    const reviewers = new ReviewerSelector(relay, threads, display, layers, options.program, options.approveForMe);

    const codexHome = layers.home;
    const predicateService = createPredicateService({
      codexHome,
      ttlSeconds: settings.predicate_ttl_seconds,
      modelWaitMs: settings.model_wait_ms,
    });
    const predicates = new PredicateController(
      predicateService,
      relay,
      display,
      settings.predicates,
      options.predicatesForRun,
    );
    threads.on("open", (thread) => thread.ephemeral || predicates.loadRunPredicates(thread));
    threads.on("close", (thread) => predicateService.forgetThread(thread.id));
    handleInspectCommand(relay, threads, display, (thread) => predicates.describeGrants(thread));

    const logger = new DecisionLogger(relay, threads, display, layers);
    const environments = new EnvironmentTracker(relay, threads);
    const pipeline = new ApprovalPipeline({
      relay,
      threads,
      display,
      reviewers,
      predicates,
      settings,
      logger,
      environments,
      onDenial: options.onDenial,
    });
    if (surface === "tui") warmUpOnFirstTurn(relay);
    this.logger = logger;
    this.pendingApprovals = new PendingApprovals(relay, (pending) => void pipeline.handleApproval(pending));
    this.relay = relay;
    this.threads = threads;
    this.predicateService = predicateService;
  }

  async close(): Promise<void> {
    this.relay.flushClientBuffer();
    this.pendingApprovals.withdrawAll();
    this.predicateService.close();
    await Promise.all([this.engine.stop(), this.stopConfigWrites()]);
    await this.logger.flush();
  }
}
