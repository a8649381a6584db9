import { createUnknown } from "../library/abstract-value.ts";
import { type ClassNode, FIELD_INITIALISER } from "../syntax-tree.ts";
import { createObject, UNKNOWN_KEY } from "./objects.ts";
import type { ScriptRuntime, ScriptScope } from "./runtime.ts";
import { createChildScope } from "./scopes.ts";
import {
  type Call,
  createConstant,
  listAlternatives,
  mapAlternatives,
  mergeAlternatives,
  type ScriptValue,
  weakenValue,
} from "./values.ts";

/** Base classes that call no method of their subclasses. */
const PASSIVE_BASE = /^(?:object|str|int|\w*(?:Exception|Error)|(?:abc|typing|enum)\.\w+|pydantic\.BaseModel)$/;

export const subclasses = new WeakMap<ScriptValue, ScriptValue[]>();

/** The class and its ancestors, nearest first. */
function listLineage(value: ScriptValue): ScriptValue[] {
  const lineage = new Set([value]);
  for (const { parents = [] } of lineage) for (const parent of parents.flatMap(listAlternatives)) lineage.add(parent);
  return [...lineage];
}

export function findMember({ store }: ScriptRuntime, owner: ScriptValue, name: string): ScriptValue | undefined {
  const candidates: ScriptValue[] = [];
  let isStable = true;
  for (const { table } of owner.parents ? listLineage(owner) : [owner]) {
    const member = table && store.read(table, name);
    if (member) candidates.push(member);
    if (member && !member.mayBeAbsent) break;
    if (table) isStable &&= store.isStable(table, name);
  }
  if (candidates.length === 0) return undefined;
  const member = mergeAlternatives(candidates);
  return isStable ? member : weakenValue(member);
}

/** `member` as read from `receiver`: a method is bound to it. */
export function bindReceiver(member: ScriptValue, receiver: ScriptValue): ScriptValue {
  return mapAlternatives(member, (one) => {
    const { invoke, definition } = one;
    if (!invoke || !definition?.receiver) return one;
    // Python binds a method that is read from its class only if it is a class method.
    if (receiver.kind === "class" && definition.receiver === "first" && definition.parameters[0]?.[0]?.name !== "cls")
      return one;
    return { ...createUnknown(), invoke: (call) => invoke({ ...call, receiver }) };
  });
}

/** The library class that `value` inherits from, and that may call any of its methods. */
export function findLibraryBase(value: ScriptValue): ScriptValue | undefined {
  return listLineage(value).find(({ table, qualifiedName = "" }) => !table && !PASSIVE_BASE.test(qualifiedName));
}

/** Evaluates as callbacks the methods of `instance` whose names match `pattern`, set-up methods first. */
export function runMethods(runtime: ScriptRuntime, instance: ScriptValue, pattern: RegExp): void {
  const names = new Set(
    listLineage(instance)
      .slice(1)
      .flatMap(({ table }) => [...(table?.values.keys() ?? [])]),
  );
  const isSetUp = (name: string): number => Number(name.startsWith("setUp"));
  for (const name of [...names].sort((first, second) => isSetUp(second) - isSetUp(first))) {
    const member =
      pattern.test(name) && !/^(?:__init__$|constructor$|<)/.test(name)
        ? findMember(runtime, instance, name)
        : undefined;
    if (member && listAlternatives(member).some(({ definition }) => definition))
      runtime.escape(bindReceiver(member, instance));
  }
}

/** Whether the language itself may call a member with the table key `name`, as it does for an operator. */
export function isSpecialName(name: string): boolean {
  return name === UNKNOWN_KEY || (name.startsWith("__") && name !== "__init__");
}

/** The arguments and results of implicit calls are not tracked, so inline code that has some can't be low risk. */
export function recordImplicitCalls({ context, isScript, language }: ScriptRuntime): void {
  if (!isScript) context.recordUnknown("code:unknown.syntax", { language: language.name });
}

function instantiate(
  runtime: ScriptRuntime,
  classValue: ScriptValue,
  attributeNames: readonly string[],
  call: Call,
): ScriptValue {
  const initialiser = findMember(runtime, classValue, runtime.isPython ? "__init__" : "constructor");
  const attributes = initialiser
    ? []
    : attributeNames.flatMap((name, index) => {
        const value = call.keywords?.get(name) ?? call.args[index];
        return value ? [[name, value] as const] : [];
      });
  const instance = { ...createObject(runtime, "instance", attributes), parents: [classValue] };
  const lineage = listLineage(classValue);
  if (findLibraryBase(classValue) || lineage.some(({ table }) => table?.values.keys().some(isSpecialName)))
    recordImplicitCalls(runtime);
  const callMethod = (method: ScriptValue | undefined, methodCall: Call): unknown =>
    method && runtime.call(bindReceiver(method, instance), methodCall);
  for (const { table } of lineage.toReversed()) callMethod(table?.values.get(FIELD_INITIALISER), { args: [] });
  const hasUnmatchedArguments = call.isOpen || attributes.length < call.args.length + (call.keywords?.size ?? 0);
  if (initialiser) callMethod(initialiser, call);
  else if (hasUnmatchedArguments && instance.table) {
    runtime.store.open(instance.table);
    for (const argument of [...call.args, ...(call.keywords?.values() ?? [])]) runtime.escape(argument);
  }
  callMethod(findMember(runtime, classValue, "__post_init__"), { args: [] });
  if (findLibraryBase(classValue)) runMethods(runtime, instance, /./);
  else runMethods(runtime, instance, /^__(?!enter__|exit__|call__|post_init__)/);
  return instance;
}

export function createClass(runtime: ScriptRuntime, node: ClassNode, scope: ScriptScope): ScriptValue {
  const parents = node.bases.map((base) => runtime.evaluate(base, scope));
  const closureScope = createChildScope(runtime, scope, ["<base>"]);
  runtime.store.write(closureScope.table, "<base>", parents[0] ?? createUnknown());
  const classScope = { ...createChildScope(runtime, scope, node.memberNames), closureScope };
  const { table } = classScope;
  runtime.evaluate(node.body, classScope);
  // An instance can reach a call without being tracked, so no call of a method is ruled out.
  if (!runtime.skipCode()) for (const member of table.values.values()) runtime.escape(member);
  const baseNames = parents.map(({ qualifiedName }) => qualifiedName).join(" ");
  if (baseNames.includes("enum."))
    for (const [name, value] of table.values)
      if (!value.invoke)
        runtime.store.write(table, name, {
          ...createObject(runtime, "instance", [
            ["name", createConstant(name)],
            ["value", value],
          ]),
          text: name,
        });
  // Inherited attributes come first among a dataclass's parameters, so with a base only keywords are matched.
  const attributeNames = parents.some(({ table: members }) => members) ? [] : (node.attributeNames ?? []);
  const classValue: ScriptValue = {
    ...createUnknown(),
    kind: "class",
    table,
    parents,
    invoke: (call) => instantiate(runtime, classValue, attributeNames, call),
  };
  if (/TestCase$/.test(findLibraryBase(classValue)?.qualifiedName ?? "")) runtime.testClasses.push(classValue);
  for (const parent of parents) subclasses.getOrInsert(parent, []).push(classValue);
  return classValue;
}
