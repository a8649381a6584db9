import type { AbstractValue } from "../library/abstract-value.ts";
import type { ParameterNode, PowerShellNode } from "./syntax/nodes.ts";

const MATCH_OPERATOR = /^-?[ic]?(?:eq|like|in)$/i;

function unwrapNode(node: PowerShellNode | ParameterNode | undefined): PowerShellNode | ParameterNode | undefined {
  if (node?.type === "block" || node?.type === "group")
    return node.body.length === 1 ? unwrapNode(node.body[0]) : undefined;
  if (node?.type === "pipeline") return node.stages.length === 1 ? unwrapNode(node.stages[0]?.node) : undefined;
  return node?.type === "template" && node.parts.length === 1 ? node.parts[0] : node;
}

function getStringLiterals(wrappedNode: PowerShellNode | ParameterNode | undefined): string[] | undefined {
  const node = unwrapNode(wrappedNode);
  if (node?.type === "text") return [node.value];
  if (node?.type !== "operation" || node.operators.some((operator) => operator !== ",")) return undefined;
  const texts = node.operands.map(getStringLiterals);
  return texts.includes(undefined) ? undefined : (texts.flat() as string[]);
}

function getNamePatterns(
  property: PowerShellNode | ParameterNode | undefined,
  operator: string,
  value?: PowerShellNode | ParameterNode,
): string[] | undefined {
  const name = property?.type === "text" && MATCH_OPERATOR.test(operator) ? property.value.toLowerCase() : "";
  if (name === "extension") return getStringLiterals(value)?.map((extension) => `*${extension}`);
  return name === "name" ? getStringLiterals(value) : undefined;
}

/** The name patterns that `Where-Object Name -eq x` or `Where-Object { $_.Name -eq 'x' }` accepts. */
function getFilteredNames([first, second, third]: readonly (PowerShellNode | ParameterNode)[]): string[] | undefined {
  if (second?.type === "parameter") return getNamePatterns(first, second.name, third);
  const condition = unwrapNode(first);
  if (condition?.type !== "operation" || condition.operators.slice(1).some((operator) => /or$/.test(operator)))
    return undefined;
  const [leftOperand, value] = condition.operands;
  const isElementProperty =
    leftOperand?.type === "member" && leftOperand.object.type === "variable" && leftOperand.object.name === "_";
  const isRequiredCondition = (condition.operators[1] ?? "-and") === "-and";
  return isElementProperty && isRequiredCondition
    ? getNamePatterns(leftOperand.name, condition.operators[0] ?? "", value)
    : undefined;
}

/** Narrows the selection `files` by the `Where-Object` arguments `words`. */
export function applyNameFilter(
  files: AbstractValue,
  words: readonly (PowerShellNode | ParameterNode)[],
): AbstractValue {
  const names = files.selection && getFilteredNames(words);
  return files.selection && names ? { ...files, selection: { ...files.selection, names } } : files;
}
