import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { createRunDirectory } from "../../harness/environment/directory.ts";
import { withTestEnvironment } from "../../harness/index.ts";
import { applySetup } from "../execution/setup.ts";
import { PATCHED_CODEX, PREFLIGHT, SCENARIO_DIRECTORY } from "../package-files.ts";
import { resolveExecutable, runMain } from "../runner/command-line.ts";
import { loadScenarios } from "../scenario/load.ts";
import { hasAction, type Scenario, type ScenarioSetup } from "../scenario/schema.ts";
import { substituteEnvironmentVariables } from "../scenario/variables.ts";
import { INBOX_DEMO_TIMEOUT_MS, openInboxDemo, runInForeground } from "./inbox.ts";
import { createLoopingReply } from "./script.ts";

interface DemoOptions {
  codex?: string;
  locale?: string;
  list?: boolean;
  inbox?: boolean;
}

/** What tells Codex about the person's terminal and language. The rest of their environment stays out. */
const TERMINAL_VARIABLES = /^(TERM|TERM_PROGRAM|COLORTERM|NO_COLOR|LANG|LC_\w+)$/;

/** The reviewer starts in another directory, so the paths in its command are made absolute. */
function createReviewerConfig([program, ...args]: string[]): object {
  if (program === undefined) return {};
  const command = [resolveExecutable(program), ...args.map((arg) => (existsSync(arg) ? resolve(arg) : arg))];
  return { approvals_reviewer: "command", approvals_reviewer_command: command };
}

const INBOX_CONFIG = {
  approvals_reviewer: "command",
  approvals_reviewer_command: [process.execPath, PREFLIGHT, "review", "--inbox"],
  approvals_reviewer_timeout_ms: INBOX_DEMO_TIMEOUT_MS,
};

/** The scenario's setup, with the user or the user's reviewer program deciding. */
function createDemoSetup({ setup }: Scenario, reviewerSettings: object, locale: string | undefined): ScenarioSetup {
  const otherEntries = Object.entries(setup.config ?? {}).filter(([key]) => !key.startsWith("approvals_reviewer"));
  const config = { ...Object.fromEntries(otherEntries), ...reviewerSettings };
  const settings = { ...setup.settings, ...(locale && { locale }) };
  return { ...setup, reviewer: false, reviewer_timeout_ms: undefined, config, settings };
}

function parseArguments(args: string[]): Command {
  return new Command("preflight demo")
    .usage("[options] [scenario] [-- REVIEWER [ARGS...]]")
    .description(
      "Open the real Codex on a scripted model, in a throwaway folder, with no account. " +
        "You answer the prompts, unless you name a reviewer program.",
    )
    .argument("[scenario]", "one of the suite's scenarios", "tour")
    .option("--codex <path>", "the executable to open (default: the patched build)", resolveExecutable)
    .option("--locale <tag>", "the language of the reports")
    .option("--inbox", "open the inbox instead, with several headless runs waiting in it")
    .option("--list", "list the scenarios")
    .exitOverride()
    .parse(args, { from: "user" });
}

async function runDemo(args: string[]): Promise<number> {
  const separatorIndex = args.includes("--") ? args.indexOf("--") : args.length;
  const command = parseArguments(args.slice(0, separatorIndex));
  const { codex = PATCHED_CODEX, locale, list, inbox } = command.opts<DemoOptions>();
  const [scenarioName] = command.processedArgs;
  // Only the suite's own scenarios, which are tested to be harmless when approved.
  const scenarios = loadScenarios(SCENARIO_DIRECTORY).filter(({ step }) => step.some(hasAction));
  if (list) {
    console.log(scenarios.map(({ name, about }) => `${name}\t${about}`).join("\n"));
    return 0;
  }
  const template = scenarios.find(({ name }) => name === scenarioName);
  if (!template) throw new Error(`there is no scenario ${JSON.stringify(scenarioName)}; --list shows them`);
  const reviewerCommand = args.slice(separatorIndex + 1);
  if (inbox && reviewerCommand.length > 0) throw new Error("--inbox has its own reviewer program, so name no other");
  const reviewerSettings = inbox ? INBOX_CONFIG : createReviewerConfig(reviewerCommand);
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new Error("demo is interactive, so it needs a terminal");

  createRunDirectory();
  return withTestEnvironment({}, (environment) => {
    const testContext = { environment, target: { codex, preflight: PREFLIGHT } };
    const scenario = substituteEnvironmentVariables(template, testContext);
    for (const [name, value = ""] of Object.entries(process.env))
      if (TERMINAL_VARIABLES.test(name)) environment.env[name] = value;
    applySetup(testContext, scenario, createDemoSetup(scenario, reviewerSettings, locale));
    if (inbox) return openInboxDemo(testContext, scenario);
    environment.model.onUnscripted = createLoopingReply(scenario, environment);
    return runInForeground(environment, codex, [scenario.setup.user_says ?? "Please go on."]);
  });
}

await runMain(() => runDemo(process.argv.slice(2)));
