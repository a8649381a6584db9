import type { Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";

// A cloud command names many things: its scope, a role to use, a source, a new name. Only its object is a target.

const NAME_OPTION =
  /^--(?:[\w-]*(?:ids?|names?|identifier|arns?)|bucket|key|cluster|service|task|queue-url|resource-group|resource|secret|path|target|assignee|member|instance|server|database)$/;
/** These end like a name, but are a setting. */
const SETTING_OPTION =
  /^--(?:(?:final|new)-.*|(?:document|action|display|publisher)-name|(?:bundle|blueprint|shard)-id)$/;
/** These name something that a command only uses, unless the command's own words name the same kind. */
const REFERENCE_OPTION =
  /^--(?:path|username|(?:.*-)?(?:role|source|model|image|key|subnet|vpc|security-group|account|organization|definition|monitor|linode)-(?:ids?|names?|arns?))$/;
/** These name what contains a resource, unless the command's own words name the same kind. */
const PARENT_OPTION =
  /^--(?:resource-group|cluster|bucket|(?:account|vault|repository|container|server|cluster)-name|server|instance)$/;
const NAME_SUFFIX = /^--|-?(?:ids?|names?|identifier|arns?|url)$/g;

const RENAMING_VERB = /^(?:set|update|modify|edit|patch|rename)$/;
/** With several operands, these verbs act on each. */
const VARIADIC_VERB = /^(?:start|stop|restart|reboot|install|enable|disable|sync|get|show|describe)$/;
/** With several operands, these verbs act on the first. The others are values. */
const FIRST_OPERAND_VERB = /^(?:set|update|scale|resize|rollback|register|attach|detach)(?:-|$)|iam-policy/;

const NESTED_DELETION_PATH = /(?:node-?pool|^(?:d|dbs?|databases?) (?:u|user|db|p|pool|r|rep|replica)) (?:delete|rm)$/;

interface CloudCommand {
  /** The words up to the verb, such as `sql instances delete` or `ec2 delete-volume`. */
  path: string;
  /** The operands that may be names. */
  operands: readonly Value[];
  /** A deletion keeps every candidate if its object is not certain. */
  isDeletion: boolean;
  /** Names are option values, so that an operand beside one can only continue a list of them. */
  namesAreOptions: boolean;
}

interface CloudTargets {
  names: readonly Value[];
  /** The group, account or cluster that contains `names`. */
  parents: readonly Value[];
  /** Whether `names` are the verb's object, and not only related to it. */
  isExact: boolean;
}

interface NameOption {
  spelling: string;
  /** The kind of resource, as `normaliseNoun` returns it. It is empty for `--name` and `--id`. */
  noun: string;
  values: Value[];
}

function normaliseNoun(words: string): string {
  return words.replace(/e?s$/, "").replace(/e$|[ -]/g, "");
}

function getNameOptions({ parsed }: ProgramInvocation, command: CloudCommand): NameOption[] {
  const options = new Map<string, NameOption>();
  const listOperands = new Set(command.namesAreOptions ? command.operands : []);
  const argumentIndexes = new Map(parsed.args.map((word, index) => [word, index]));
  for (const { option, values } of parsed.parsedOptions) {
    const spelling = option.spellings.at(-1) as string;
    if (!NAME_OPTION.test(spelling) || SETTING_OPTION.test(spelling)) continue;
    const names = values.filter(({ text }) => !text.startsWith("{"));
    if (names.length === 0) continue;
    const entry = options.get(spelling) ?? {
      spelling,
      noun: normaliseNoun(spelling.replace(NAME_SUFFIX, "")),
      values: [],
    };
    options.set(spelling, entry);
    for (const name of names) entry.values.push(name);
    // In `--instance-ids A B`, the parser takes `B` as an operand.
    let index = (argumentIndexes.get(values.at(-1) as Value) ?? parsed.args.length) + 1;
    for (; spelling.endsWith("s") && listOperands.has(parsed.args[index] as Value); index++)
      entry.values.push(parsed.args[index] as Value);
  }
  return [...options.values()];
}

/** The words that end with the kind of the verb's object: `user` for `add-user-to-group`, `sql db` for `sql db delete`. */
function getObjectNoun(path: string): string {
  const verb = path.split(" ").at(-1) as string;
  if (!verb.includes("-")) return normaliseNoun(path.slice(0, -verb.length).trim());
  // Attaching a policy changes the rights of the role or user, and not the policy.
  return normaliseNoun(verb.replace(/-(?:to|from|with)-.*/, "").replace(/^((?:attach|detach|put)-.+)-policy$/, "$1"));
}

function selectOperands(verb: string, { operands, isDeletion }: CloudCommand): readonly Value[] {
  if (operands.length === 1 || isDeletion || VARIADIC_VERB.test(verb)) return operands;
  return FIRST_OPERAND_VERB.test(verb) ? operands.slice(0, 1) : [];
}

export function selectTargets(invocation: ProgramInvocation, command: CloudCommand): CloudTargets {
  const { path, operands, isDeletion, namesAreOptions } = command;
  const verb = path.split(" ").at(-1) as string;
  const objectNoun = getObjectNoun(path);
  const options = getNameOptions(invocation, command);
  const parentOptions = options.filter(({ spelling }) => PARENT_OPTION.test(spelling));
  const isInPath = ({ noun }: NameOption): boolean => path.replace(/[ -]/g, "").includes(noun);
  const createTargets = (selected: readonly NameOption[], isExact: boolean): CloudTargets => ({
    names: selected.flatMap(({ values }) => values),
    parents: parentOptions.filter((option) => !selected.includes(option)).flatMap(({ values }) => values),
    isExact,
  });

  // Nested commands such as `nodepool delete CLUSTER POOL` take the parent first.
  if (operands.length === 2 && NESTED_DELETION_PATH.test(path))
    return { names: operands.slice(1), parents: operands.slice(0, 1), isExact: true };

  const genericOption = options.find(({ noun }) => noun === "");
  // `--name` is the new resource in `snapshot create VOLUME --name NAME`, but a new name in `update ID --name NAME`.
  if (operands.length > 0 && !(namesAreOptions ? options.length > 0 : genericOption && !RENAMING_VERB.test(verb)))
    return { ...createTargets([], operands.length === 1), names: selectOperands(verb, command) };
  const objectOptions = options.filter(
    ({ noun, spelling }) =>
      noun !== "" && (objectNoun.endsWith(noun) || (objectNoun === "group" && spelling === "--resource-group")),
  );
  if (objectOptions.length > 0) return createTargets(objectOptions, objectOptions.length === 1);
  const candidates = options.filter(
    (option) => !parentOptions.includes(option) && (!REFERENCE_OPTION.test(option.spelling) || isInPath(option)),
  );
  // In `--name ACCOUNT --plan-name PLAN`, either may name the parent.
  if (genericOption && !isDeletion) return createTargets([genericOption], false);
  if (candidates.length === 0) return createTargets(parentOptions.filter(isInPath), false);
  if (candidates.length === 1) return createTargets(candidates, genericOption !== undefined);
  return createTargets(isDeletion ? candidates : candidates.filter(isInPath), false);
}
