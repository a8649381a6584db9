import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parser } from "@lezer/python";
import { join as quote } from "shlex";
import { findBroadRuleExample } from "../../report/index.ts";
import { type CheckResult, createSuccess, createWarning } from "./check.ts";

type StarlarkNode = ReturnType<typeof parser.parse>["topNode"];

interface SavedRule {
  line: number;
  /** Undefined if the pattern is not a literal. */
  prefixes?: string[][];
}

const MAX_PREFIX_COUNT = 256;

function parseStringLiteral(node: StarlarkNode, source: string): string {
  const [, raw, , body = ""] = /^(r?)("""|'''|"|')(.*)\2$/s.exec(source.slice(node.from, node.to)) ?? [];
  return raw ? body : body.replace(/\\(["'\\])/g, "$1");
}

function listElements(list: StarlarkNode): StarlarkNode[] {
  const children: StarlarkNode[] = [];
  for (let child = list.firstChild; child; child = child.nextSibling) {
    if (!/^([[\](),]|Comment)$/.test(child.name)) children.push(child);
  }
  return children;
}

/** A list inside the pattern gives alternatives for that word. */
function expandPrefixes(pattern: StarlarkNode | undefined, source: string): string[][] | undefined {
  if (pattern?.name !== "ArrayExpression") return undefined;
  const words = listElements(pattern).map((word) => (word.name === "ArrayExpression" ? listElements(word) : [word]));
  if (words.flat().some(({ name }) => name !== "String")) return undefined;
  return words.reduce<string[][]>(
    (prefixes, choices) =>
      prefixes
        .flatMap((prefix) => choices.map((choice) => [...prefix, parseStringLiteral(choice, source)]))
        .slice(0, MAX_PREFIX_COUNT),
    [[]],
  );
}

/** The rules that allow commands. Rule files are Starlark, whose syntax is a part of Python's. */
export function parseAllowRules(source: string): SavedRule[] {
  const rules: SavedRule[] = [];
  let [line, countedOffset] = [1, 0];
  parser.parse(source).iterate({
    enter({ node }) {
      if (node.name !== "ArgList" || source.slice(node.parent?.from, node.from).trim() !== "prefix_rule") return;
      const args = listElements(node);
      const findArgument = (name: string, position: number): StarlarkNode | undefined => {
        const index = args.findIndex(
          (arg, argumentIndex) =>
            args[argumentIndex + 1]?.name === "AssignOp" && source.slice(arg.from, arg.to) === name,
        );
        const isPositional = args.slice(0, position + 2).every((arg) => arg.name !== "AssignOp");
        return index >= 0 ? args[index + 2] : isPositional ? args[position] : undefined;
      };
      const decision = findArgument("decision", 1);
      if (decision?.name === "String" && parseStringLiteral(decision, source) !== "allow") return;
      line += source.slice(countedOffset, node.from).split("\n").length - 1;
      countedOffset = node.from;
      rules.push({ line, prefixes: expandPrefixes(findArgument("pattern", 0), source) });
    },
  });
  return rules;
}

function checkRule(file: string, { line, prefixes }: SavedRule): CheckResult[] {
  const fix = `Remove or narrow line ${line} of ${file}`;
  if (!prefixes)
    return [createWarning("rules", "A rule's pattern is computed, so how broad it is can't be told.", fix)];
  return prefixes.flatMap((prefix) => {
    const example = findBroadRuleExample(prefix);
    return example
      ? createWarning(
          "rules",
          `\`${quote(prefix)}\` is a broad rule. It also allows \`${example}\`, with no prompt and no report.`,
          fix,
        )
      : [];
  });
}

export function checkSavedRules(configDirectories: readonly string[]): CheckResult[] {
  const files = configDirectories
    .map((directory) => join(directory, "rules"))
    .filter((directory) => existsSync(directory))
    .flatMap((directory) =>
      readdirSync(directory).flatMap((name) => (name.endsWith(".rules") ? join(directory, name) : [])),
    );
  const rules = files.flatMap((file) =>
    parseAllowRules(new TextDecoder().decode(readFileSync(file))).map((rule) => ({ file, rule })),
  );
  const warnings = rules.flatMap(({ file, rule }) => checkRule(file, rule));
  return warnings.length > 0
    ? warnings
    : [createSuccess("rules", `Saved rules that allow commands: ${rules.length}. None is broad.`)];
}
