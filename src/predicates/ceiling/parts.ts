import type { Command } from "unbash";
import type { Attribution, Facts, Finding, Step } from "../../analysis/model/facts.ts";
import { getHigherRisk, type Risk, riskExceeds } from "../../protocol/levels.ts";
import type { PlainShape } from "./shape.ts";

/** One simple command of a line, with the steps that it starts and what the analysis found in them. */
export interface CommandPart {
  source: string;
  shape: PlainShape;
  /** Includes what belongs to the line as a whole, such as added permissions. */
  facts: Facts;
  /** The findings of its own steps. An index counts from its written step. */
  attributions: Attribution[];
  isOnlyPart: boolean;
}

const FILTERS = new Set("tail head wc grep egrep rg sort uniq jq cat cut tr sed column nl tac".split(" "));
/** Another long option could read the files that stdin names, as `--files0-from=-` does. */
const UNLISTED_LONG_OPTION =
  /^--(?=\w)(?!(?:colou?r|lines|line-buffered|raw-output|compact-output|ignore-case|invert-match|count)(?:=|$))/;
const INERT_COMMANDS = new Set(["cd", "echo", "true", "sleep"]);

interface StepGroup {
  node: Command;
  steps: Step[];
  attributions: Attribution[];
}

function isInertRedirection({ operator, target }: Step["redirections"][number]): boolean {
  return /^(?:2>& 1|[12&]?> \/dev\/null)$/.test(`${operator} ${target}`);
}

/** True for a filter of its stdin, or a command such as `cd`, in which the analysis found no file, code or unknown. */
function addsNoEffect({ node, steps, attributions }: StepGroup, shape: PlainShape): boolean {
  const [step] = steps;
  if (!step || steps.length > 1 || step.assignments.length > 0 || shape.globbedCommands.has(node)) return false;
  if (step.argv.some((word) => UNLISTED_LONG_OPTION.test(word ?? ""))) return false;
  const name = step.argv[0] ?? "";
  const isFilter = FILTERS.has(name) && shape.pipedCommands.has(node) && attributions.length > 0;
  const isInert = (finding?: Finding): boolean =>
    finding?.risk === "low" && finding.targets.length === 0 && finding.kinds.every((kind) => kind === "read");
  return (isFilter || INERT_COMMANDS.has(name)) && attributions.every(({ finding }) => isInert(finding));
}

function groupSteps(shape: PlainShape, steps: readonly Step[], attributions: readonly Attribution[]): StepGroup[] {
  const starts = steps.flatMap(({ origin }, index) => (origin === "written" ? [index] : []));
  if (starts.length !== shape.commands.length || starts[0] !== 0) return [];
  return shape.commands.map((node, index) => {
    const [start = 0, end = steps.length] = starts.slice(index);
    return {
      node,
      steps: steps.slice(start, end),
      attributions: attributions
        .filter(({ stepIndex }) => stepIndex >= start && stepIndex < end)
        .map(({ stepIndex, finding }) => ({ stepIndex: stepIndex - start, finding })),
    };
  });
}

function createPartFacts(facts: Facts, group: StepGroup, shared: readonly Attribution[]): Facts {
  const attributions = [...shared, ...group.attributions];
  return {
    ...facts,
    risk: attributions.reduce<Risk>((risk, { finding }) => getHigherRisk(risk, finding?.risk ?? "medium"), "low"),
    findings: attributions.flatMap(({ finding }) => finding ?? []),
    unknowns: attributions.some(({ finding }) => !finding) ? facts.unknowns : [],
    steps: group.steps.map((step, index) => (index === 0 ? { ...step, redirections: [] } : step)),
  };
}

/**
 * The simple commands of `command` that have an effect. Empty if they can't be judged one by one: one is redirected to
 * a file or reads another's output, or the line is riskier than each of them.
 */
export function splitCommand(command: string, shape: PlainShape, facts: Facts): CommandPart[] {
  const { attributions } = facts;
  if (!attributions) return [];
  const allGroups = groupSteps(shape, facts.steps, attributions);
  if (!allGroups.every(({ steps }) => steps[0]?.redirections.every(isInertRedirection))) return [];
  const groups = allGroups.filter((group) => !addsNoEffect(group, shape));
  if (groups.some(({ node }) => shape.pipedCommands.has(node))) return [];
  const shared = attributions.filter(({ stepIndex }) => stepIndex < 0);
  const parts = groups.map((group): CommandPart => {
    const { node } = group;
    return {
      source: command.slice(node.pos, (node.args.at(-1) ?? node.name ?? node).end),
      shape: { ...shape, commands: [node], hasGlobs: shape.globbedCommands.has(node) },
      facts: createPartFacts(facts, group, shared),
      attributions: group.attributions,
      isOnlyPart: groups.length === 1,
    };
  });
  return parts.some((part) => !riskExceeds(facts.risk, part.facts.risk)) ? parts : [];
}
