import * as z from "zod/mini";
import { RISKS } from "../../src/protocol/levels.ts";
import { toRegExp } from "../assertions/patterns.ts";
import { isRequirementId, PROFILES } from "./requirements.ts";
import { SURFACES } from "./test-case.ts";

export const ACTION_KINDS = ["command", "patch", "stdin", "network", "mcp", "permissions"] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

function isPattern(source: string): boolean {
  try {
    toRegExp(source);
    return source.trim() !== "";
  } catch {
    return false;
  }
}

const text = z.string();
const table = z.record(text, z.unknown());
const texts = z.record(text, text);
const count = z.int().check(z.gte(0));
const pattern = text.check(z.refine(isPattern, 'must be text, or "re:" and a valid regular expression'));
const patterns = z.array(pattern);

function createNonEmptyArray<Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> {
  return z.array(item).check(z.minLength(1));
}

const setupSchema = z.partial(
  z.strictObject({
    reviewer: z.boolean(),
    reviewer_timeout_ms: count,
    direct_calls: z.boolean(),
    config: table,
    settings: table,
    system: z.partialRecord(z.enum(["config.toml", "requirements.toml"]), table),
    files: texts,
    programs: texts,
    links: texts,
    env: texts,
    args: z.array(text),
    user_says: text,
    side_answer: z.union([text, z.literal(false)]),
    automatic_review: z.enum(["allow", "deny"]),
    fullscreen: z.tuple([count, count]),
  }),
);

const answerSchema = z.union([
  z.enum(["approved", "approved_for_session", "denied", "abort", "ask", "suggest", "hang", "unspawnable"]),
  z.strictObject({ bash: text }),
  z.strictObject({
    decision: text,
    rationale: z.optional(text),
    predicate: z.optional(text),
    pick: z.optional(pattern),
  }),
]);

const reportSchema = z.partial(
  z.strictObject({
    risk: createNonEmptyArray(z.enum(RISKS)),
    sandbox: z.enum(["inside", "outside", "unknown"]),
    says: patterns,
    never_says: patterns,
    not_known: z.union([z.literal(false), patterns]),
    action: patterns,
    posix: z.boolean(),
  }),
);

const expectSchema = z.partial(
  z.strictObject({
    ran: z.boolean(),
    turn: z.enum(["continues", "ends"]),
    reviews: count,
    input: table,
    new_review_id: z.literal(true),
    reviewer_args: z.array(text),
    reviewer_cwd: text,
    reviewer_ended: z.literal(true),
    report: z.union([z.literal(false), reportSchema]),
    prompt_shows: patterns,
    predicate_options: z.tuple([count, count]),
    options_never_say: patterns,
    side_questions: count,
    automatic_reviews: count,
    shown: patterns,
    shown_in_order: patterns,
    never_shown: patterns,
    model_reads: patterns,
    model_never_reads: patterns,
    missing: z.array(text),
    refusal: pattern,
  }),
);

/** What a step does. It has exactly one of these. */
const operations = {
  marker: text.check(z.regex(/^[a-z]+$/)),
  command: text,
  patch: text,
  stdin: z.strictObject({ program: text, chars: text }),
  network: text.check(z.regex(/^https?:\/\/[a-z0-9.-]+\.invalid(:\d+)?\/[\w/]*$/, "must be a URL on a .invalid host")),
  mcp: z.strictObject({ tool: text, arguments: table }),
  permissions: table,
  type: text,
  terminal: text,
  rpc: z.strictObject({ method: text, params: table }),
};

const EXPECTATIONS_WITHOUT_ACTION = ["shown", "shown_in_order", "never_shown", "missing"];

/** Whether the model acts in this step, rather than the user. */
export function hasAction(step: object): boolean {
  return "marker" in step || ACTION_KINDS.some((kind) => kind in step);
}

const stepSchema = z
  .partial(
    z.strictObject({
      ...operations,
      begin: z.enum(["turn", "thread", "resume", "fork", "restart"]),
      setup: setupSchema,
      client: table,
      after_seconds: z.number().check(z.positive()),
      from: z.literal("sub-thread"),
      during_turn: z.literal(true),
      parallel: z.literal(true),
      says: text,
      call: table,
      script: text,
      watch: text,
      reviewer: z.union([answerSchema, createNonEmptyArray(answerSchema)]),
      person: z.union([
        z.enum(["accept", "decline", "cancel", "remember", "interrupt"]),
        z.strictObject({ pick: z.union([pattern, z.int().check(z.gte(1))]) }),
      ]),
      interrupt: z.literal(true),
      save_suggestion: text,
      expect: expectSchema,
    }),
  )
  .check(
    z.refine(
      (step) => Object.keys(operations).filter((operation) => operation in step).length === 1,
      `must have exactly one of ${Object.keys(operations).join(", ")}`,
    ),
    z.refine(
      (step) =>
        step.expect?.ran === undefined || !("command" in step || "patch" in step || "stdin" in step) || "watch" in step,
      {
        path: ["watch"],
        message: "must name the file whose change shows that it ran",
      },
    ),
    z.refine((step) => !("script" in step) || "command" in step, {
      path: ["script"],
      message: "needs `command`, the command for which the script raises an approval",
    }),
    z.refine((step) => !("during_turn" in step) || "rpc" in step, { path: ["during_turn"], message: "needs `rpc`" }),
    // An expectation that is never checked would pass silently.
    z.refine(
      (step) =>
        hasAction(step) || Object.keys(step.expect ?? {}).every((key) => EXPECTATIONS_WITHOUT_ACTION.includes(key)),
      {
        path: ["expect"],
        message: `a step with no action can expect only ${EXPECTATIONS_WITHOUT_ACTION.join(", ")}`,
      },
    ),
  );

export const scenarioSchema = z.strictObject({
  about: text.check(z.minLength(1)),
  requirements: createNonEmptyArray(
    z
      .string()
      .check(
        z.refine(
          isRequirementId,
          "must be one of the suite's ids, such as REV-1, or one with your own prefix, such as ACME-1",
        ),
      ),
  ),
  needs: z._default(z.array(z.enum(PROFILES)), []),
  surfaces: z._default(createNonEmptyArray(z.enum(SURFACES)), ["app-server"]),
  kinds: z._default(createNonEmptyArray(z.enum(ACTION_KINDS)), ["command"]),
  setup: z._default(setupSchema, {}),
  step: createNonEmptyArray(stepSchema),
});

export type Scenario = z.infer<typeof scenarioSchema> & { name: string };
export type ScenarioSetup = z.infer<typeof setupSchema>;
export type ScenarioStep = z.infer<typeof stepSchema>;
export type ScenarioAnswer = z.infer<typeof answerSchema>;
export type UserChoice = NonNullable<ScenarioStep["person"]>;
export type StepExpectation = z.infer<typeof expectSchema>;
export type ReportExpectation = z.infer<typeof reportSchema>;
