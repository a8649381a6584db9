import { isDeepStrictEqual } from "node:util";
import { isWithinNative } from "../../../platform/path-containment.ts";
import type { Ceiling } from "../../../protocol/predicate.ts";
import { type ClassifiedArgument, classifyWords } from "../arguments.ts";
import type { CommandPart } from "../parts.ts";
import { isInDirectories } from "../paths.ts";
import type { CommandViolation } from "../prefixes.ts";
import { findProgramProfile, type OptionProfile, TEST_PATH } from "../programs.ts";
import type { ResolvedRequest, SimpleCommand } from "../request.ts";
import { selectsTests } from "../test-selection.ts";
import { admitsVariables } from "../variables.ts";
import { getProgramWords, listFindings, listTaskNames, TESTS_KEY } from "./classify.ts";
import { CLASS_OPTIONS, SERVICE_OPTIONS } from "./options.ts";

const LAUNCHER_WORD = /^(?:timeout|time|python[\d.]*|run|exec|-m|--test|unittest|discover|\d+[smh]?)$/;
/** These select the server or repository that is read. */
const TARGET_OPTION = /^(?:-R|-f|-p|--(?:repo|context|kube-context|file|project-name|profile))$/;

/** The number of leading words that name the launcher, the tool and its task. */
function getHeadLength(part: CommandPart, argv: readonly string[]): number {
  const names = new Set([...listFindings(part).flatMap(getProgramWords), ...listTaskNames(part)]);
  const length = argv.findIndex((word) => !names.has(word) && !LAUNCHER_WORD.test(word));
  return length < 0 ? argv.length : length;
}

function mergeProfiles(common: OptionProfile, specific: OptionProfile = {}): OptionProfile {
  const switches = [common.switches, specific.switches].join(" ");
  return { ...common, ...specific, switches, options: { ...common.options, ...specific.options } };
}

function classifyClassArguments({ part, data }: ResolvedRequest): ClassifiedArgument[] {
  const argv = data.commands[0]?.argv ?? [];
  if (!part || !data.class) return [];
  const common = CLASS_OPTIONS[data.class];
  const { hasGlobs } = part.shape;
  if (data.class === "commit") return classifyWords(argv, 2, common, hasGlobs);
  if (data.class === "reads") {
    // Before the subcommand, a short option means something else: `-c` is a context to docker and a setting to git.
    const verbIndex = argv.indexOf(
      listFindings(part)
        .map(getProgramWords)
        .findLast(({ length }) => length > 1)
        ?.at(-1) ?? "",
    );
    const leading = { switches: "--no-pager", options: { "-n": common.options?.["-n"] ?? /^$/ } };
    const joinValue = (argument: ClassifiedArgument): ClassifiedArgument =>
      argument.type === "unknown" && TARGET_OPTION.test(argument.word)
        ? { ...argument, word: `${argument.word}=${argv[argument.index + 1]}` }
        : argument;
    return [
      ...classifyWords(argv.slice(0, verbIndex), 1, leading, hasGlobs),
      ...classifyWords(argv, verbIndex + 1, mergeProfiles(common, SERVICE_OPTIONS.get(argv[0] ?? "")), hasGlobs).filter(
        ({ word }) => !(argv[0] === "git" && /^-\d+$/.test(word)) && !(word === "-f" && argv[verbIndex] === "logs"),
      ),
    ].map(joinValue);
  }
  const runner = findProgramProfile(argv)?.program;
  const profile: OptionProfile = { ...mergeProfiles(common, runner), family: "run" };
  const headLength = getHeadLength(part, argv);
  // A program after the head is started by, or is, a wrapper of which the analysis reports nothing.
  const programIndex = argv.findIndex(
    (word, index) => index >= headLength && part.facts.steps.some((step) => step.argv[0] === word),
  );
  if (programIndex >= 0) return [{ type: "unknown", word: argv[programIndex] ?? "", index: programIndex }];
  return classifyWords(argv, headLength, profile, hasGlobs);
}

/** The options of `request` that don't vary freely within its class. */
export function listRestrictedOptions(request: ResolvedRequest): string[] {
  return classifyClassArguments(request).flatMap(({ type, word }) => (type === "unknown" ? word : []));
}

function admitsCheckOperand(word: string, part: CommandPart, { argv, cwd }: SimpleCommand): boolean {
  const findings = listFindings(part);
  if (!(findProgramProfile(argv)?.program.operand ?? TEST_PATH).test(word)) return false;
  // A task passes the operand to its last command, which may delete it.
  if (findings.some(({ kinds }) => kinds.includes("deletion"))) return false;
  const tasks = listTaskNames(part);
  const isTestRun =
    findings.some(({ key }) => key === TESTS_KEY) || tasks.some((name) => /test|e2e|coverage/.test(name));
  const runners = findings.flatMap((finding) => (finding.key === TESTS_KEY ? [getProgramWords(finding)[0] ?? ""] : []));
  return !isTestRun || selectsTests(word, runners, cwd);
}

function admitsOperand(ceiling: Ceiling, word: string, part: CommandPart, command: SimpleCommand): boolean {
  if (ceiling.class === "reads") {
    // Two slashes would name a host, as in `gh repo view HOST/OWNER/NAME`.
    return command.argv[0] === "git"
      ? /^(?!\.\.$|.*\.\.\/)[\w.][\w./~^-]*$/.test(word)
      : /^\w[\w.,-]*(?:\/[\w.-]+)?$/.test(word);
  }
  if (!isInDirectories(word, command.cwd, ceiling.folders)) return false;
  return ceiling.class === "commit" || admitsCheckOperand(word, part, command);
}

/** Checks one part of a request against a ceiling that names a class. */
export function findClassViolation(ceiling: Ceiling, request: ResolvedRequest): CommandViolation | undefined {
  const { part, data } = request;
  const [command] = data.commands;
  if (!part || !command) return "command";
  // Looking at the repository belongs to committing.
  const isGitRead = data.class === "reads" && command.argv[0] === "git" && data.risk === "low";
  if (ceiling.class === "commit" && isGitRead)
    return findClassViolation({ ...ceiling, class: "reads", service: "git" }, request);
  if (data.class !== ceiling.class || (data.class === "reads" && command.argv[0] !== ceiling.service)) return "command";
  if (!isWithinNative(command.cwd, ceiling.cwd)) return "cwd";
  if (!admitsVariables(ceiling, command.assignments)) return "variable";
  const classified = classifyClassArguments(request);
  const restricted = new Set(listRestrictedOptions(request));
  const flags = new Set(ceiling.flags);
  // Leaving out `--context` reads from another server, as adding it does.
  const selectsTarget = (flag: string): boolean => TARGET_OPTION.test(flag.split("=")[0] ?? "");
  if (!isDeepStrictEqual(restricted, flags) || !flags.values().every(selectsTarget)) return "argument";
  const isAdmitted = ({ type, word }: ClassifiedArgument): boolean =>
    type !== "operand" || admitsOperand(ceiling, word, part, command);
  return classified.every(isAdmitted) ? undefined : "argument";
}
