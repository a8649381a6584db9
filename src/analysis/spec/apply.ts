import { previews, runsProjectCode, showsHelp, withWording } from "../model/effects.ts";
import { collectTaint, mergeTaint, type Value } from "../model/value.ts";
import { createWordSet } from "../paths/names.ts";
import { toAbsolutePath } from "../paths/resolve.ts";
import type { Frame } from "../runtime/frame.ts";
import { countEffectsAboveLow } from "../runtime/record.ts";
import { CWD, createScalarBinding, Scope } from "../runtime/scope.ts";
import { isDryRun } from "./dry-run.ts";
import { type ParsedArguments, parseArguments } from "./options.ts";
import { H_IS_NOT_HELP, ProgramInvocation } from "./program-invocation.ts";
import type { ArgumentRole, RuleAction, Spec } from "./spec.ts";
import { recordUnknownOperand, reportUnaccountedWords } from "./unaccounted.ts";
import { reportHeuristicEffects, runsUnknown } from "./unknown-program.ts";

function applyRole(call: ProgramInvocation, role: ArgumentRole, value: Value): void {
  switch (role) {
    case "text":
    case "cwd":
      break;
    case "readTree":
      call.read(value, { recursive: true });
      break;
    case "deleteTree":
      call.delete(value, { recursive: true });
      break;
    case "script":
      call.loadScript(value);
      break;
    case "shell":
      call.runShell(value);
      break;
    case "name":
    case "path":
    case "host":
    case "branch":
    case "process":
    case "port":
      call.targets.push(call.toTarget(value, role));
      break;
    case "app":
    case "repository": {
      const target = call.toTarget(value, role === "app" ? role : "name");
      call.targets.push(target);
      if (!call.parsed.operands.includes(value)) call.owner = target;
      break;
    }
    default:
      call[role](value);
  }
}

function getOperandRoles({ operands: roles = "text" }: Spec, count: number): ArgumentRole[] {
  if (typeof roles === "string") return new Array(count).fill(roles);
  const variadicIndex = roles.findIndex((role) => role.endsWith("..."));
  const repeatedIndex = variadicIndex < 0 ? roles.length - 1 : variadicIndex;
  const extraCount = Math.max(count - roles.length, 0);
  return Array.from({ length: count }, (_, index) => {
    const roleIndex = index <= repeatedIndex ? index : Math.max(repeatedIndex, index - extraCount);
    return (roles[roleIndex] as string).replace("...", "") as ArgumentRole;
  });
}

/** These run the project's own files to list its tasks and options. */
const HELP_LOADS_PROJECT = createWordSet("grunt pytest py.test manage.py artisan");

const WRITE_ROLES = new Set<ArgumentRole>(["create", "overwrite", "edit", "append"]);

export function runRuleAction(call: ProgramInvocation, ruleAction: RuleAction): void {
  if (typeof ruleAction === "function") ruleAction(call);
  else if ("risk" in ruleAction) call.report(ruleAction, call.targets);
  else for (const part of ruleAction) runRuleAction(call, part);
}

function findMatchingActions(call: ProgramInvocation, rules: Spec["when"] = {}): RuleAction[] {
  return Object.entries(rules).flatMap(([options, ruleAction]) => (call.hasOption(options) ? [ruleAction] : []));
}

function getOptionRoles({ parsedOptions }: ParsedArguments): [ArgumentRole, Value][] {
  const roleValues: [ArgumentRole, Value][] = [];
  for (const { option, values } of parsedOptions)
    for (const value of values) if (option.role) roleValues.push([option.role, value]);
  return roleValues;
}

/** A preview or a help text skips the main action, but an option may still run a command or write a log. */
function applyOptionRoles(call: ProgramInvocation): void {
  for (const [role, value] of getOptionRoles(call.parsed)) if (!role.startsWith("delete")) applyRole(call, role, value);
}

function applyDryRun(call: ProgramInvocation): void {
  applyOptionRoles(call);
  call.report(previews);
  runRuleAction(call, call.parsed.specs.findLast((level) => level.dryRunEffects)?.dryRunEffects ?? []);
}

function applyRules(call: ProgramInvocation, spec: Spec): void {
  const { operands, specs } = call.parsed;
  const roleValues = getOptionRoles(call.parsed);
  const operandType = specs.findLast((level) => level.operandType)?.operandType;
  for (const [index, role] of getOperandRoles(spec, operands.length).entries()) {
    const operand = operands[index] as Value;
    if (role === "name" && operandType && (index === 0 || /^\d+$/.test(operand.text)))
      call.targets.push(call.toTarget(operand, operandType));
    else roleValues.push([role, operand]);
  }
  // Writes come last, so that the files get the taint of all that was read or fetched.
  for (const [role, value] of roleValues) if (!WRITE_ROLES.has(role)) applyRole(call, role, value);
  const replacementActions = findMatchingActions(call, spec.when);
  runRuleAction(call, replacementActions.length > 0 ? replacementActions : (spec.effects ?? []));
  for (const level of specs) runRuleAction(call, findMatchingActions(call, level.also));
  for (const [role, value] of roleValues) if (WRITE_ROLES.has(role)) applyRole(call, role, value);
}

function applyCwdOptions(frame: Frame, { parsedOptions }: ParsedArguments): Frame {
  let innerFrame = frame;
  for (const { option, values } of parsedOptions) {
    if (option.role !== "cwd" || !values[0]) continue;
    if (innerFrame === frame) innerFrame = { ...frame, scope: new Scope(frame.scope) };
    innerFrame.scope.set(CWD, createScalarBinding(toAbsolutePath(innerFrame, values[0])));
  }
  return innerFrame;
}

/** Without `Spec.help`, `--help` must be the only argument: a program that treats it as an operand would still run. */
function isHelpRequest(call: ProgramInvocation): boolean {
  const { specs, args, unknownOptions } = call.parsed;
  const options = specs.findLast((level) => level.help !== undefined)?.help;
  if (options && unknownOptions.length === 0 && call.hasOption(options)) return true;
  const spec = specs.at(-1) as Spec;
  if (args.length !== 1 || (spec.raw && spec.operandsAreData)) return false;
  return args[0]?.text === "--help" || (args[0]?.text === "--version" && specs.length === 1);
}

/** A lone unlisted `-h` most likely shows help, so the program's usual effects would be a false claim. */
function mayShowHelp({ parsed, stdin, program }: ProgramInvocation): boolean {
  const { args, unknownOptions, unlistedOptions, specs } = parsed;
  const isUnlisted = unknownOptions.length + unlistedOptions.length > 0;
  const isLoneOption = args.length === 1 && /^-(?:h|help|\?)$/.test(args[0]?.text ?? "");
  const hasOtherOptions = parsed.parsedOptions.some(
    ({ option }) => !/^-(?:[help?]|help)$/.test(option.spellings[0] ?? ""),
  );
  return isUnlisted && isLoneOption && !hasOtherOptions && !stdin && !specs[0]?.readOnly && !H_IS_NOT_HELP.has(program);
}

/** Without a subcommand, an unlisted option may select an action. */
function hasUnlistedAction({ parsed }: ProgramInvocation): boolean {
  return [...parsed.unknownOptions, ...parsed.unlistedOptions].some(
    (option) => !/^-(?:[hvV?]|-?help|-?version)$/.test(option),
  );
}

/** Some programs then read their subcommands from stdin. */
function reportMissingSubcommand(call: ProgramInvocation): void {
  if (hasUnlistedAction(call) || (call.stdin && call.args.length === 0)) call.report(runsUnknown);
  else call.report(call.args.length > 0 ? showsHelp : withWording(showsHelp, "lacksSubcommand"));
}

/** A word that is computed as the command runs could be any option. */
function recordComputedWords(call: ProgramInvocation): void {
  for (const word of call.parsed.operands) {
    const mayBeOption =
      !word.known && !word.isPlainToken && !word.selection && !word.content && /^[$`]/.test(word.text);
    if (mayBeOption && word.ifEmpty === undefined) call.recordUnknown("shell:unknown.value", { value: word.text });
  }
}

function reportHelp(call: ProgramInvocation, args: readonly Value[]): void {
  // Options in front of the subcommand can choose the program that shows the help.
  if (call.parsed.parsedOptions.length > 1) {
    for (const level of call.parsed.specs.slice(0, -1)) level.before?.(call);
    applyOptionRoles(call);
  }
  call.operandsWereRead = true;
  call.report(showsHelp);
  if (HELP_LOADS_PROJECT.has(call.program) && args[0]?.text !== "--version") {
    // Querying the option keeps it from qualifying the sentence.
    call.hasOption("--help -h");
    call.report(runsProjectCode);
  }
}

function runSpec(call: ProgramInvocation, spec: Spec): void {
  const { specs, operands, unknownOptions } = call.parsed;
  for (const option of unknownOptions) call.recordUnknown("shell:unknown.option", { option });
  if (mayShowHelp(call)) {
    call.report(runsUnknown);
    call.recordUnknown("shell:unknown.option", { option: call.args[0]?.text ?? "" });
    return;
  }
  if (!spec.operandsAreData && !spec.stopAtOperand) recordComputedWords(call);
  for (const level of specs) level.before?.(call);
  const [first] = operands;
  const isUnknownSubcommand = spec.commands && first && !spec.operands;
  const isPreview = isDryRun(call);
  // The operands of a preview are what it would act on.
  call.operandsWereRead = isPreview || spec.operands !== undefined;
  if (isUnknownSubcommand) {
    recordUnknownOperand(call, first);
    reportHeuristicEffects(call, operands);
  } else if (isPreview) applyDryRun(call);
  else if (spec.commands && !spec.effects && !spec.when && !first) reportMissingSubcommand(call);
  else applyRules(call, spec);
}

/** Applies the spec `root` of `program` to `args`, and returns the output. */
export function applySpec(frame: Frame, program: string, root: Spec, args: readonly Value[]): Value {
  const parsed = parseArguments(root, args);
  const call = new ProgramInvocation(applyCwdOptions(frame, parsed), program, parsed);
  const spec = parsed.specs.at(-1) as Spec;
  // A credential passed as an argument is being used, not shown.
  const taint = collectTaint(args);
  call.taint = mergeTaint(call.taint, taint && !spec.operandsAreData ? { ...taint, credentials: undefined } : taint);
  const aboveLowCount = countEffectsAboveLow(frame);
  const isHelp = isHelpRequest(call);
  if (isHelp) reportHelp(call, args);
  else runSpec(call, spec);
  // A lone `--help` needs no entry in the table.
  const isAccountedFor = isHelp && parsed.parsedOptions.length + parsed.operands.length === 1;
  if (!isAccountedFor && countEffectsAboveLow(frame) === aboveLowCount) reportUnaccountedWords(call);
  return call.output;
}
