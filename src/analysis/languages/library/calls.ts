import { isBuiltin } from "node:module";
import { createUnknownValue } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import { type AbstractValue, createUnknown, deriveValue } from "./abstract-value.ts";
import { findLibraryFunction, isPure, type Language, type LibraryCall } from "./language.ts";
import { callMethod } from "./methods.ts";
import { callInputMethod, recordInsertion } from "./streams.ts";
import { callUnlistedFunction } from "./unlisted-calls.ts";

const MAX_NAME_LENGTH = 200;

/** Called for each module that the code imports by a non-path name. */
export type ImportListener = (context: Context, moduleName: string) => void;

/** The interpreter state that call evaluation needs. `Interpreter` and `PowerShellInterpreter` implement it. */
export interface InterpreterState {
  readonly context: Context;
  readonly language: Language;
  readonly argv: readonly AbstractValue[];
  readonly onImport?: ImportListener;
  /** Modules imported with `*`. */
  readonly wildcardImports: readonly string[];
  /** The number of enclosing loops with an unknown iteration count. */
  loopDepth: number;
  readonly isScript?: boolean;
  runCode(code: AbstractValue): AbstractValue;
}

function createLibraryCall(
  interpreter: InterpreterState,
  callee: AbstractValue,
  args: readonly AbstractValue[],
  keywords: ReadonlyMap<string, AbstractValue> = new Map(),
): LibraryCall {
  const getOption = (name: string): AbstractValue | undefined =>
    keywords.get(name) ?? args.findLast((arg) => arg.fields?.has(name))?.fields?.get(name);
  return {
    context: interpreter.context,
    name: callee.qualifiedName ?? "",
    receiver: callee.owner ?? createUnknown(),
    args,
    argv: interpreter.argv,
    isScript: interpreter.isScript,
    isRepeated: interpreter.loopDepth > 0,
    getArgument: (index, keyword = "?") => keywords.get(keyword) ?? args[index] ?? createUnknown(),
    getOption: (names) => names.split(" ").map(getOption).find(Boolean),
    evaluateCode: (code) => void interpreter.runCode(code),
  };
}

function createReference(
  interpreter: InterpreterState,
  name: string,
  owner?: AbstractValue,
  property?: string,
): AbstractValue {
  const qualifiedName = (interpreter.language.normaliseName?.(name) ?? name).slice(-MAX_NAME_LENGTH);
  const value: AbstractValue = {
    ...createUnknownValue(qualifiedName.replace("#", "."), owner?.taint),
    qualifiedName,
    owner,
    property,
  };
  return (
    findLibraryFunction(interpreter.language.properties, qualifiedName)?.(createLibraryCall(interpreter, value, [])) ||
    value
  );
}

/** Resolves `name`, which the program has not bound, to a library symbol. */
export function resolveGlobal(interpreter: InterpreterState, name: string): AbstractValue {
  const module = interpreter.wildcardImports.find((moduleName) =>
    findLibraryFunction(interpreter.language.functions, `${moduleName}.${name}`),
  );
  return createReference(interpreter, module ? `${module}.${name}` : name);
}

/** Importing a module executes it, so one outside the standard library is recorded as unknown. */
export function importModule(interpreter: InterpreterState, name: string): AbstractValue {
  const value = createReference(interpreter, name);
  const { context, language } = interpreter;
  const isListed =
    isPure(language, value.qualifiedName ?? name) ||
    language.modules?.has((value.qualifiedName ?? name).split(".")[0] as string);
  // A global such as `Date` is no module: by that name, Node loads a package.
  if (!isListed || (language.name === "JavaScript" && !isBuiltin(name))) {
    if (/\.json$/.test(name)) return context.read(name);
    if (/^(?:https?|data):/.test(name))
      context.checkCode(name.startsWith("data") ? createUnknown() : context.download(name));
    else if (!interpreter.isScript) context.recordUnknown("code:unknown.module", { name });
    else context.recordUnknownName("code:unknown.libraries", name);
  } else interpreter.onImport?.(context, name);
  return value;
}

/** Calls through a module stored in a list or record look like methods of that data, so it is recorded as unknown. */
export function recordEscapedModules({ context, language }: InterpreterState, items: readonly AbstractValue[]): void {
  for (const { qualifiedName } of items)
    if (qualifiedName && language.modules?.has(qualifiedName))
      context.recordUnknown("code:unknown.call", { name: `${qualifiedName}.…` });
}

export function getMember(interpreter: InterpreterState, owner: AbstractValue, key: AbstractValue): AbstractValue {
  const property = key.known ? key.text : "";
  const storedValue =
    owner.fields?.get(property) ?? (/^\d+$/.test(property) ? owner.items?.[Number(property)] : undefined);
  if (storedValue && key.known) return storedValue;
  if (!owner.qualifiedName) return { ...deriveValue([owner]), owner, property };
  const member = createReference(
    interpreter,
    `${owner.qualifiedName}${owner.qualifiedName.endsWith("#") ? "" : "."}${property || "?"}`,
    owner,
    property,
  );
  const isFunction = findLibraryFunction(interpreter.language.functions, member.qualifiedName ?? "");
  const memberAccessor = isFunction
    ? undefined
    : findLibraryFunction(interpreter.language.properties, `${owner.qualifiedName}.*`);
  return memberAccessor?.(createLibraryCall(interpreter, member, [key])) || member;
}

export function callLibrary(
  interpreter: InterpreterState,
  callee: AbstractValue,
  args: readonly AbstractValue[],
  keywords: ReadonlyMap<string, AbstractValue> = new Map(),
): AbstractValue {
  const { language } = interpreter;
  const call = createLibraryCall(interpreter, callee, args, keywords);
  const derivedValue = deriveValue([callee, ...args, ...keywords.values()]);
  if (/^(?:require|__import__|importlib\.import_module)$/.test(call.name)) {
    const { known, taint } = call.getArgument(0);
    if (call.isScript && !known && !taint?.downloads && !taint?.decoded) {
      call.context.recordUnknown("code:unknown.call", { name: call.name });
      return derivedValue;
    }
    return known ? importModule(interpreter, call.getArgument(0).text) : interpreter.runCode(call.getArgument(0));
  }
  if (call.name === "getattr") return getMember(interpreter, call.getArgument(0), call.getArgument(1));
  const processOutput = callInputMethod(call, callee.property);
  if (processOutput) return processOutput;
  // If the receiver's type is unknown, a distinctive method name such as `unlink` still identifies the function.
  const libraryFunction =
    findLibraryFunction(language.functions, call.name) ??
    (callee.property ? findLibraryFunction(language.functions, `#${callee.property}`) : undefined);
  if (libraryFunction) return (libraryFunction(call) as AbstractValue | undefined) ?? derivedValue;
  const allArguments = [...args, ...keywords.values()];
  recordEscapedModules(interpreter, allArguments);
  recordInsertion(call, callee.property ?? "", derivedValue);
  if (callee.qualifiedName && isPure(language, callee.qualifiedName)) {
    return allArguments.every(({ qualifiedName }) => !qualifiedName || isPure(language, qualifiedName))
      ? { ...derivedValue, qualifiedName: "pure#" }
      : derivedValue;
  }
  return callMethod(call, callee.property, derivedValue) ?? callUnlistedFunction(call, callee, derivedValue);
}
