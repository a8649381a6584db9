import type { Value } from "../../../model/value.ts";
import { type Recipe, type RecipeFile, splitLogicalLines } from "./recipes.ts";

const ASSIGNMENT = /^(?:export +)?([\w-]+) *:= *(.*)$/;
const HEADER = /^@?([\w-]+)((?: [^:]*)?):(?!=)([^#]*)/;
const QUOTED = /^(["'])([^"']*)\1$/;

export interface Justfile extends RecipeFile {
  /** The parameter count of each recipe. */
  arities: ReadonlyMap<string, number>;
}

function bindParameters(parameters: readonly string[], args: readonly Value[]): [string, string | undefined][] {
  return parameters.map((parameter, index) => {
    const [name = "", defaultValue = ""] = parameter.replace(/^[+*$]+/, "").split("=");
    const parameterArguments = /^[+*]/.test(parameter) ? args.slice(index) : args.slice(index, index + 1);
    if (parameterArguments.length > 0) return [name, parameterArguments.map(({ text }) => text).join(" ")];
    return [name, parameter.startsWith("*") && !defaultValue ? "" : QUOTED.exec(defaultValue)?.[2]];
  });
}

function expandRecipeBody(
  body: readonly string[],
  values: ReadonlyMap<string, string | undefined>,
): (string | undefined)[] {
  const lines = body.map((line) =>
    line.replace(/\{\{([^{}]*)\}\}/g, (_, name: string) => values.get(name.trim()) ?? "${JUST_VALUE}"),
  );
  if (lines[0]?.startsWith("#!")) return [/\b(?:ba|z)?sh\b/.test(lines[0]) ? lines.join("\n") : undefined];
  return lines
    .map((line) => line.replace(/^[@-]+/, ""))
    .map((line) => (line.startsWith("${JUST_VALUE}") ? undefined : line));
}

export function parseJustfile(text: string, overrides: ReadonlyMap<string, string>): Justfile {
  const byName = new Map<string, Recipe>();
  const arities = new Map<string, number>();
  const variables = new Map<string, string | undefined>();
  const onLoad: string[] = [];
  let isPartial = false;
  let body: string[] = [];
  for (const line of splitLogicalLines(text)) {
    const assignment = ASSIGNMENT.exec(line.trimEnd());
    const header = HEADER.exec(line);
    if (/^\s+\S/.test(line)) body.push(line.trim());
    else if (assignment) {
      const [, name = "", value = ""] = assignment;
      variables.set(name, overrides.get(name) ?? QUOTED.exec(value)?.[2]);
      for (const [, command = ""] of value.matchAll(/`([^`]+)`/g)) onLoad.push(command);
      isPartial ||= value.includes("shell(");
    } else if (
      /^(?:import|mod)\b|^set +(?:shell|working-directory)|^\[.*(?:script|working-directory|linux|macos|unix|windows)/.test(
        line,
      )
    )
      isPartial = true;
    else if (header && !/^(?:set|alias) /.test(line)) {
      const [, name = "", signature = "", dependencies = ""] = header;
      const parameters = signature.match(/[^\s=]+(?:=(?:"[^"]*"|'[^']*'|\S+))?/g) ?? [];
      const lines: string[] = [];
      body = lines;
      isPartial ||= dependencies.includes("(");
      arities.set(name, /[+*]/.test(parameters.at(-1)?.[0] ?? "") ? Number.POSITIVE_INFINITY : parameters.length);
      byName.set(name, {
        prerequisites: dependencies.replace(/"[^"]*"|'[^']*'/g, "").match(/[\w-]+/g) ?? [],
        getCommands: (args) => expandRecipeBody(lines, new Map([...variables, ...bindParameters(parameters, args)])),
      });
    }
  }
  return { byName, arities, loadCommands: onLoad, isPartial, defaultGoal: byName.keys().next().value };
}
