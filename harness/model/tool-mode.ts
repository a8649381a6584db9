import type { ModelItem } from "./items.ts";
import type { ModelRequest } from "./request.ts";

type ScriptedCall = Extract<ModelItem, { type: "call" }>;

interface ToolDeclaration {
  type?: string;
  name?: string;
  tools?: ToolDeclaration[];
}

/** By default a script yields after 30 s, and the model would send its next reply while an approval is pending. */
const NO_YIELD_PRAGMA = '// @exec: {"yield_time_ms": 600000}';

function listTools({ body }: ModelRequest): ToolDeclaration[] {
  const declarations = [body, ...body.input.filter(({ type }) => type === "additional_tools")];
  return declarations.flatMap((declaration) => (declaration as ToolDeclaration).tools ?? []);
}

/** Whether the request offers `exec`, the tool that takes JavaScript. */
export function isCodeMode(request: ModelRequest): boolean {
  return listTools(request)
    .flatMap((tool) => tool.tools ?? tool)
    .some(({ type, name }) => type === "custom" && name === "exec");
}

function formatScript({ name, namespace, arguments: args, nested }: ScriptedCall): string {
  const { tool, input } = nested ?? { tool: namespace ? `${namespace}__${name}` : name, input: args };
  return `${NO_YIELD_PRAGMA}\ntext(await tools.${tool}(${JSON.stringify(input)}));`;
}

/** Converts a call to the form in which the request offers its tool: a function call, or a script in code mode. */
export function adaptToOfferedTools(item: ModelItem, request: ModelRequest): ModelItem {
  if (item.type !== "call") return item;
  const tools = listTools(request);
  const isFunction = ({ type, name }: ToolDeclaration): boolean => type === "function" && name === item.name;
  // Releases differ in whether a built-in tool has a namespace.
  if (!item.namespace?.startsWith("mcp__") && tools.some(isFunction)) return { ...item, namespace: undefined };
  const namespace = tools.find(({ name }) => name === (item.namespace ?? "functions"));
  if (!isCodeMode(request) || namespace?.tools?.some(isFunction)) return item;
  return { type: "code", id: item.id, source: formatScript(item) };
}
