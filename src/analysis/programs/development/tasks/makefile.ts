import { type Recipe, type RecipeFile, splitLogicalLines } from "./recipes.ts";

const DEFAULT_VARIABLES = {
  MAKE: "make",
  CC: "cc",
  CXX: "c++",
  AR: "ar",
  RM: "rm -f",
  CURDIR: ".",
  HOME: "$$HOME",
  PWD: "$$PWD",
};
const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+) *(:{0,3}|[?+!])=(.*)$/;
const RULE = /^([^:=#\t][^:=#]*)::?(?!=)([^;#]*)(?:;(.*))?/;
/** Limit on the total characters expanded. Beyond it, every reference is unknown. */
const MAX_EXPANDED_CHARACTERS = 1_000_000;
const MAX_TARGETS = 200;
const MAX_TEXT_LENGTH = 100_000;
/** Shell placeholder for a value that only make can compute. */
const UNKNOWN_VALUE = "${MAKE_VALUE}";

function findClosingBracket(text: string, openIndex: number): number {
  const [left, right] = text[openIndex] === "(" ? "()" : "{}";
  let depth = 0;
  for (let index = openIndex; index < text.length; index++) {
    if (text[index] === left) depth++;
    else if (text[index] === right && --depth === 0) return index;
  }
  return text.length;
}

class Makefile implements RecipeFile {
  readonly byName = new Map<string, Recipe & { lines: string[] }>();
  readonly loadCommands: string[] = [];
  defaultGoal: string | undefined;
  isPartial = false;
  private readonly variables = new Map(Object.entries(DEFAULT_VARIABLES));
  private expandedCharacterCount = 0;
  private conditionalDepth = 0;
  private currentRecipeLines: string[][] = [];
  private readonly overrides: ReadonlyMap<string, string>;

  constructor(text: string, overrides: ReadonlyMap<string, string>) {
    this.overrides = overrides;
    let isInDefine = false;
    for (const line of splitLogicalLines(text)) {
      if (/^(?:define|endef)\b/.test(line)) isInDefine = line.startsWith("define");
      else if (isInDefine) continue;
      else if (line.startsWith("\t"))
        for (const lines of this.currentRecipeLines.slice(0, MAX_TARGETS)) lines.push(line);
      else this.parseLine(line.trim());
    }
    this.defaultGoal = this.variables.get(".DEFAULT_GOAL") ?? this.defaultGoal;
  }

  private parseLine(line: string): void {
    if (line === "" || line.startsWith("#")) return;
    const assignment = ASSIGNMENT.exec(line);
    const rule = RULE.exec(line);
    if (/^(?:ifn?(?:eq|def)|else|endif)\b/.test(line))
      this.conditionalDepth += line.startsWith("if") ? 1 : line.startsWith("endif") ? -1 : 0;
    else if (assignment)
      this.assignVariable(
        assignment[1] as string,
        assignment[2] as string,
        (assignment[3] as string).replace(/#.*/, "").trim(),
      );
    else if (rule) this.addRule(rule[1] as string, rule[2] as string, rule[3]);
    else if (!/^(?:un)?export\b/.test(line)) {
      this.expandText(line);
      this.isPartial = true;
    }
  }

  private assignVariable(name: string, operator: string, value: string): void {
    const previousValue = this.variables.get(name);
    if (operator === "?" && previousValue !== undefined) return;
    const text = operator === "!" ? `$(shell ${value})` : value;
    const assignedText = /[:!]/.test(operator) ? this.expandText(text).replaceAll("$", "$$$$") : text;
    // Conditionals are not evaluated, so a reassignment inside one makes the value unknown.
    const isUncertain = this.conditionalDepth > 0 && previousValue !== undefined && operator !== "+";
    this.variables.set(
      name,
      isUncertain
        ? `$${UNKNOWN_VALUE}`
        : operator === "+"
          ? `${previousValue ?? ""} ${assignedText}`.trim()
          : assignedText,
    );
  }

  private addRule(targets: string, dependencies: string, inlineCommand?: string): void {
    const prerequisites = dependencies.includes("=")
      ? []
      : this.expandText(dependencies)
          .split(/[\s|]+/)
          .filter(Boolean);
    if (targets.includes("%") || prerequisites.includes(UNKNOWN_VALUE) || /^\.(?:ONESHELL|RECIPEPREFIX)/.test(targets))
      this.isPartial = true;
    this.currentRecipeLines = this.expandText(targets)
      .split(/\s+/)
      .filter(Boolean)
      .map((name) => {
        const lines: string[] = [];
        const recipe = this.byName.get(name) ?? {
          lines,
          prerequisites: [],
          getCommands: () => lines.map((line) => this.expandCommand(line, name)),
        };
        this.byName.set(name, recipe);
        this.expandedCharacterCount += prerequisites.length;
        if (this.expandedCharacterCount > MAX_EXPANDED_CHARACTERS) this.isPartial = true;
        else for (const prerequisite of prerequisites) recipe.prerequisites.push(prerequisite);
        if (inlineCommand) recipe.lines.push(inlineCommand);
        if (!/^\.|%/.test(name)) this.defaultGoal ??= name;
        return recipe.lines;
      });
    this.isPartial ||= this.currentRecipeLines.length > MAX_TARGETS;
  }

  private expandCommand(line: string, target: string): string | undefined {
    const dependencies = this.byName.get(target)?.prerequisites ?? [];
    this.variables
      .set("@", target)
      .set("<", dependencies[0] ?? "")
      .set("^", dependencies.join(" "));
    const loadCommandCount = this.loadCommands.length;
    const text = this.expandText(line).replace(/^[\s@+-]+/, "");
    const knownText = /^\$\{\w+\}/.test(text) ? undefined : text;
    this.isPartial ||= knownText === undefined;
    const shellCommands = this.loadCommands.splice(loadCommandCount);
    return shellCommands.length > 0 ? [...shellCommands, knownText ?? ""].join("\n") : knownText;
  }

  private expandText(text: string, depth = 0): string {
    this.expandedCharacterCount += text.length + 1;
    let result = "";
    for (let index = 0; index < text.length; index++) {
      const next = text[index + 1] ?? "";
      if (text[index] !== "$") result += text[index];
      else if (next === "(" || next === "{") {
        const end = findClosingBracket(text, index + 1);
        result += this.expandReference(text.slice(index + 2, end), depth);
        index = end;
      } else {
        result += next === "$" ? "$" : this.expandReference(next, depth);
        index++;
      }
    }
    return result.length > MAX_TEXT_LENGTH ? UNKNOWN_VALUE : result;
  }

  private expandReference(name: string, depth: number): string {
    if (this.expandedCharacterCount > MAX_EXPANDED_CHARACTERS || depth > 16) return UNKNOWN_VALUE;
    if (name.startsWith("shell ")) {
      const command = this.expandText(name.slice("shell ".length), depth + 1);
      if (command === "pwd") return ".";
      if (!/^\$\{\w+\}/.test(command)) this.loadCommands.push(command);
      return UNKNOWN_VALUE;
    }
    const value = this.overrides.get(name) ?? this.variables.get(name);
    if (value !== undefined) return this.expandText(value, depth + 1);
    if (/^[A-Za-z_]\w*$/.test(name)) return `\${${name}}`;
    // A function's arguments may hold a `$(shell ...)`.
    this.expandText(name, depth + 1);
    return UNKNOWN_VALUE;
  }
}

export function parseMakefile(text: string, overrides: ReadonlyMap<string, string>): RecipeFile {
  return new Makefile(text, overrides);
}
