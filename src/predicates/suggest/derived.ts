import type { Ceiling } from "../../protocol/predicate.ts";
import { findProgramProfile } from "../ceiling/programs.ts";
import { toDisplayPath } from "../text/terms.ts";

const LINE_WIDTH = 72;

/** JSON strings of printable text are Python strings too. */
const toPythonLiteral = (value: string | string[]): string => JSON.stringify(value).replaceAll('","', '", "');
const toStringOrList = (values: string[]): string => toPythonLiteral(values.length === 1 ? (values[0] ?? "") : values);

function isReadable(condition: string): boolean {
  return `    return (${condition})`.length <= LINE_WIDTH && !/[\p{C}\p{Zl}\p{Zp}]|\\[^\\"nt]/u.test(condition);
}

/** A command too long to display is matched here by prefix and length, and in full by the ceiling. */
function createExactConditions(command: string): string[] {
  const equality = `request["command"] == ${toPythonLiteral(command)}`;
  if (isReadable(equality)) return [equality];
  const start = /^[ -~]{0,24}/.exec(command)?.[0] ?? "";
  return [
    `request["command"].startswith(${toPythonLiteral(start)})`,
    `len(request["command"]) == ${[...command].length}`,
  ];
}

function createConditions(ceiling: Ceiling): string[] {
  if (ceiling.exact !== undefined) return createExactConditions(ceiling.exact);
  if (ceiling.class) {
    const serviceConditions = ceiling.service ? [`runs(request, ${toPythonLiteral(ceiling.service)})`] : [];
    return [`request["class"] == ${toPythonLiteral(ceiling.class)}`, ...serviceConditions];
  }
  const prefixes = [...(ceiling.companions ?? []).map((argv) => argv.slice(0, 1)), ...ceiling.prefixes];
  const words = prefixes.map((prefix) => (prefix.some((word) => word.includes(" ")) ? prefix : prefix.join(" ")));
  const runsCondition = `runs(request, ${[...new Set(words.map(toPythonLiteral))].join(", ")})`;
  const family = findProgramProfile(ceiling.prefixes[0] ?? [])?.program.family;
  if (family === "fetch") {
    const hosts = [...new Set(ceiling.hosts.map((host) => host.replace(/:\d+$/, "")))];
    return [runsCondition, `matches(request["hosts"], ${toStringOrList(hosts)})`];
  }
  if (family === "push") return [runsCondition, `matches(request["branches"], ${toStringOrList(ceiling.branches)})`];
  if (family === "run" || family === "commit") return [runsCondition];
  const paths = [...ceiling.folders, ...(ceiling.paths ?? [])].map((path) => toDisplayPath(path, ceiling.cwd));
  return [runsCondition, `under(request["paths"], ${toStringOrList(paths)})`];
}

/** The main terms of a ceiling as Python. One that is too long to read is left to the ceiling, which enforces them all. */
export function deriveCode(ceiling: Ceiling): string {
  const parts = createConditions(ceiling).filter(isReadable);
  const oneLine = `    return ${parts.join(" and ") || "True  # the limits below decide"}`;
  const body = oneLine.length <= LINE_WIDTH ? oneLine : `    return (${parts.join(" and\n        ")})`;
  return `def predicate(request):\n${body}`;
}
