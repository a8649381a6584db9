import { createUnknown } from "../library/abstract-value.ts";
import { resolveGlobal } from "../library/calls.ts";
import { findLibraryFunction } from "../library/language.ts";
import type { NameBinding, Selector } from "../syntax-tree.ts";
import { createListObject, getElements, listEntries } from "./objects.ts";
import { decideEquality } from "./operators.ts";
import type { ScriptRuntime, ScriptScope } from "./runtime.ts";
import { type ScriptValue, UNDEFINED } from "./values.ts";

export function createChildScope(runtime: ScriptRuntime, parent: ScriptScope, names: readonly string[]): ScriptScope {
  const { file, activation, jumpTargets, label } = parent;
  return {
    file,
    activation,
    jumpTargets,
    label,
    parent,
    names: new Set(names),
    table: runtime.store.createTable([], true),
  };
}

export function findDeclaringScope(scope: ScriptScope, name: string): ScriptScope {
  let current = scope;
  while (current.parent && !current.names?.has(name)) current = current.parent;
  return current;
}

export function readVariable(runtime: ScriptRuntime, scope: ScriptScope, name: string): ScriptValue {
  const owner = findDeclaringScope(scope, name);
  const value = runtime.store.read(owner.table, name);
  if (value) return runtime.nameFilters.apply(value);
  // Until a class body has set a name, the name is that of the enclosing scope.
  if (owner.closureScope) return readVariable(runtime, owner.closureScope, name);
  return owner.parent ? { ...createUnknown(), text: name } : resolveGlobal(runtime, name);
}

function applySelector(
  runtime: ScriptRuntime,
  scope: ScriptScope,
  value: ScriptValue,
  selector: Selector,
): ScriptValue {
  if ("key" in selector) return runtime.getMember(value, runtime.evaluate(selector.key, scope), true);
  if ("restIndex" in selector) {
    const { items, isExact } = getElements(runtime, value);
    return createListObject(runtime, isExact ? items.slice(selector.restIndex) : items, isExact);
  }
  const isUndefined = decideEquality(value, UNDEFINED, true);
  const evaluateFallback = (): ScriptValue => runtime.evaluate(selector.fallback, scope);
  if (isUndefined === undefined || !runtime.skipCode())
    return runtime.flow.runBranches([evaluateFallback, () => value]);
  return isUndefined ? evaluateFallback() : value;
}

export function bindNames(
  runtime: ScriptRuntime,
  scope: ScriptScope,
  bindings: readonly NameBinding[],
  value: ScriptValue,
): void {
  for (const { name, selectors = [] } of bindings) {
    if (name === "*") {
      if (value.qualifiedName) runtime.wildcardImports.push(value.qualifiedName);
      const { entries } = value.table ? listEntries(runtime, value.table) : { entries: [] };
      for (const [key, member] of entries)
        if (!/^(?:_|(?:module|exports|import|default)$)/.test(key)) runtime.store.write(scope.table, key, member);
      continue;
    }
    const part = selectors.reduce((whole, selector) => applySelector(runtime, scope, whole, selector), value);
    // An unknown value is displayed under its variable name, unless that is the text of a null or false value.
    const isAnonymous =
      !/^(?:none|undefined|false)$/.test(name) &&
      part.text === "…" &&
      !part.table &&
      !part.invoke &&
      !part.alternatives &&
      !part.isPlainToken;
    const owner = findDeclaringScope(scope, name);
    // Where the branch does not run, the name is still that of the built-in function.
    if (!owner.parent && runtime.flow.branchDepth > 0 && findLibraryFunction(runtime.language.functions, name))
      runtime.store.initialise(owner.table, name, resolveGlobal(runtime, name));
    runtime.store.write(owner.table, name, isAnonymous ? { ...part, text: name } : part);
  }
}
