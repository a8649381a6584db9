import { type CodeNode, createComputedNode, createSequenceNode, createTestNode } from "../../syntax-tree.ts";
import { convertExpression } from "./expressions.ts";
import type { PatternNode } from "./nodes.ts";
import { createBindNode, normaliseName } from "./state.ts";

function convertCapture(name: string | null | undefined, subject: CodeNode): CodeNode[] {
  return name ? [createBindNode([{ name: normaliseName(name) }], subject)] : [];
}

/** False if an element differs. Otherwise it is unknown, as the type and the length of `subject` are not tested. */
function convertElements(patterns: readonly PatternNode[], subject: CodeNode): CodeNode {
  return patterns.reduceRight(
    (right: CodeNode, pattern, index): CodeNode => {
      const key: CodeNode = { type: "constant", value: String(index) };
      const left = convertPattern(pattern, { type: "member", object: subject, key, isSubscript: true });
      return { type: "logical", operator: "&&", left, right };
    },
    createTestNode("", []),
  );
}

/** The test that `subject` matches `pattern`. Of most structural patterns, the result and the captures are unknown. */
export function convertPattern(pattern: PatternNode, subject: CodeNode): CodeNode {
  const part = createComputedNode([subject]);
  const convertStructure = (children: readonly PatternNode[], restName?: string): CodeNode =>
    createTestNode("", [...children.map((child) => convertPattern(child, part)), ...convertCapture(restName, part)]);
  switch (pattern.nodeType) {
    case "MatchValue":
      return createTestNode("==", [subject, convertExpression(pattern.value)]);
    case "MatchSingleton":
      return createTestNode("is", [subject, { type: "constant", value: String(pattern.value) }]);
    case "MatchOr":
      return pattern.patterns
        .map((child) => convertPattern(child, subject))
        .reduce((left, right) => ({ type: "logical", operator: "||", left, right }));
    case "MatchAs":
      return createSequenceNode([
        ...convertCapture(pattern.name, subject),
        pattern.pattern ? convertPattern(pattern.pattern, subject) : { type: "constant", value: "true" },
      ]);
    case "MatchStar":
      return convertStructure([], pattern.name);
    case "MatchSequence":
      return pattern.patterns.some(({ nodeType }) => nodeType === "MatchStar")
        ? convertStructure(pattern.patterns)
        : convertElements(pattern.patterns, subject);
    case "MatchMapping":
      return convertStructure(pattern.patterns, pattern.rest);
    case "MatchClass":
      return convertStructure([...pattern.patterns, ...pattern.kwd_patterns]);
  }
}
