import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Finding } from "../../../analysis/model/facts.ts";
import { riskExceeds } from "../../../protocol/levels.ts";
import type { CommandClass } from "../../../protocol/predicate.ts";
import type { PythonRequest } from "../../python/messages.ts";
import type { CommandPart } from "../parts.ts";
import { isInDirectories } from "../paths.ts";
import { SERVICE_OPTIONS } from "./options.ts";

export const TESTS_KEY = "development:runsTests";
const PROJECT_CODE_KEY = "effects:runsProjectCode";
export const TASK_KEY = "development:runsTask";
const BUILD_KEY = "development:builds";
const CHECK_KEYS = new Set([TESTS_KEY, BUILD_KEY, "development:checksSources"]);
const FETCH_KEY = "packages:mayFetchTool";
const LAUNCHER_KEYS = new Set([FETCH_KEY, "packages:usesEnvironment", PROJECT_CODE_KEY]);
const COMMIT_KEYS = new Set(["git:stages", "git:commits"]);

const CHECK_TASK =
  /^(?:(?:tests?|lint|check|type-?check|build|vet|tsc|e2e|coverage)(?:[:_-][\w:-]+)?|f(?:mt|ormat)[:-]check)$/;
const CHANGING_TASK =
  /deploy|publish|release|push|upload|prod|staging|live|fix\b|write|update|clean|reset|migrat|seed|install/;
/** The analysis also reports packaging, code generation and compilers as builds. */
const BUILD_WORD = /^(?:build|check|compile|tsc|clippy|vet)$/;
const READ_VERB = /^(?:view|list|ls|ps|logs?|get|describe|status|checks|diff|show|top|images|watch)$/;

/** The analysis reports the test runners that are built into interpreters only as project code. */
const BUILT_IN_RUNNER = /^(?:node --test|python[\d.]* -m unittest)(?: |$)/;

export function listFindings({ attributions, facts }: CommandPart): Finding[] {
  return attributions.flatMap(({ finding, stepIndex }) => {
    const isTestRun =
      finding?.key === PROJECT_CODE_KEY && BUILT_IN_RUNNER.test(facts.steps[stepIndex]?.argv.join(" ") ?? "");
    return isTestRun ? { ...finding, key: TESTS_KEY } : (finding ?? []);
  });
}

/** The program and subcommands that the analysis attributes `finding` to, such as `gh pr view`. */
export function getProgramWords({ values }: Finding): string[] {
  return typeof values?.program === "string" ? values.program.split(" ") : [];
}

/** The package scripts and make targets that the written command selects. */
export function listTaskNames(part: CommandPart): string[] {
  const argv = part.facts.steps[0]?.argv ?? [];
  return listFindings(part)
    .flatMap(({ key, targets }) => (key === TASK_KEY ? targets.map(({ value }) => value) : []))
    .filter((name) => argv.includes(name));
}

/** `npx` downloads a tool that is not installed. */
function isInstalled(tool: string, directory: string): boolean {
  if (existsSync(join(directory, "node_modules", ".bin", tool))) return true;
  return dirname(directory) !== directory && isInstalled(tool, dirname(directory));
}

function isCheck(part: CommandPart, { commands: [command], workspace }: PythonRequest): boolean {
  if (!command) return false;
  const { argv, cwd } = command;
  if (argv[0]?.includes("/") && !isInDirectories(argv[0], cwd, [workspace])) return false;
  const findings = listFindings(part);
  const tools = findings.flatMap(({ key, targets }) => (key === FETCH_KEY ? targets : []));
  if (!tools.every(({ value }) => isInstalled(value, cwd))) return false;
  // What a task runs is pinned, and limited by the ceiling's effects.
  const tasks = listTaskNames(part);
  if (tasks.length > 0) return tasks.every((name) => CHECK_TASK.test(name) && !CHANGING_TASK.test(name));
  const checks = findings.filter(({ key }) => !LAUNCHER_KEYS.has(key));
  return (
    findings.length === part.attributions.length &&
    checks.length > 0 &&
    checks.every(({ key }) => CHECK_KEYS.has(key) && (key !== BUILD_KEY || argv.some((word) => BUILD_WORD.test(word))))
  );
}

function isServiceRead(finding: Finding): boolean {
  const { kinds, risk, targets } = finding;
  return (
    READ_VERB.test(getProgramWords(finding).at(-1) ?? "") &&
    // A local read above low may show a secret.
    kinds.every((kind) => kind === "network_read" || (kind === "read" && risk === "low")) &&
    targets.every(({ type }) => type !== "host")
  );
}

/** The class of a simple command, by what the analysis found in it. Its arguments are checked in violation.ts. */
export function classifyCommand(part: CommandPart, request: PythonRequest): CommandClass | undefined {
  const [step, ...innerSteps] = part.facts.steps;
  if (!step?.knownProgram || riskExceeds(part.facts.risk, "medium")) return undefined;
  if (isCheck(part, request)) return "checks";
  const findings = listFindings(part);
  if (innerSteps.length > 0 || findings.length === 0 || findings.length < part.attributions.length) return undefined;
  if (/^git (?:add|commit)$/.test(step.argv.slice(0, 2).join(" ")) && findings.every(({ key }) => COMMIT_KEYS.has(key)))
    return "commit";
  // It may also read a file of settings, such as a compose file.
  const isLowRead = ({ risk, kinds }: Finding): boolean => risk === "low" && kinds.every((kind) => kind === "read");
  const isRead =
    findings.some(isServiceRead) && findings.every((finding) => isServiceRead(finding) || isLowRead(finding));
  return SERVICE_OPTIONS.has(step.argv[0] ?? "") && isRead ? "reads" : undefined;
}
