import { mergeTaint } from "../../model/value.ts";
import { createUnknown, deriveValue, TEMP_PATH } from "../library/abstract-value.ts";
import { getMember as getLibraryMember } from "../library/calls.ts";
import {
  bindReceiver,
  findLibraryBase,
  findMember,
  isSpecialName,
  recordImplicitCalls,
  subclasses,
} from "./classes.ts";
import { readEnvironmentVariable } from "./environment.ts";
import {
  adoptValue,
  createListObject,
  encodeKey,
  getElements,
  isList,
  listEntries,
  takeSnapshot,
  UNKNOWN_KEY,
  updateElements,
} from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import {
  createConstant,
  getNumber,
  getString,
  isNullish,
  listAlternatives,
  mergeAlternatives,
  type ScriptValue,
  UNDEFINED,
  weakenValue,
} from "./values.ts";

const ENVIRONMENT = /^(?:os\.environ|process\.env)$/;

/** The part of a string or list between `bounds`, of which each is a number or absent. */
export function sliceValue(runtime: ScriptRuntime, owner: ScriptValue, bounds: readonly ScriptValue[]): ScriptValue {
  const [start, end] = bounds.map(getNumber);
  const areBoundsKnown =
    bounds.length <= 2 &&
    bounds.every((bound) => getNumber(bound) !== undefined || (bound.constant && isNullish(bound)));
  const text = getString(owner);
  if (text !== undefined && areBoundsKnown && /^[ -~]*$/.test(text)) return createConstant(text.slice(start, end));
  if (owner.selection) return { ...owner, selection: { ...owner.selection, filtered: true } };
  if (!isList(owner)) return deriveValue([owner]);
  const { items, isExact } = getElements(runtime, owner);
  return isExact && areBoundsKnown
    ? createListObject(runtime, items.slice(start, end))
    : createListObject(runtime, items, false);
}

function getListMember(runtime: ScriptRuntime, list: ScriptValue, key: ScriptValue): ScriptValue {
  const { items, isExact } = getElements(runtime, list);
  const index = getNumber(key);
  if (getString(key) === "length")
    return isExact ? createConstant(items.length) : { ...createUnknown(), isPlainToken: true };
  if (getString(key) !== undefined) return { ...deriveValue([list]), owner: list, property: key.text };
  if (isExact && index !== undefined) return (runtime.isPython ? items.at(index) : items[index]) ?? UNDEFINED;
  // The position is kept in a tuple that a library returned.
  const element = index === undefined || !list.isPositional ? undefined : items[index];
  return weakenValue(element ?? mergeAlternatives(items));
}

function getObjectMember(
  runtime: ScriptRuntime,
  owner: ScriptValue,
  key: ScriptValue,
  isSubscript: boolean,
): ScriptValue {
  const { table, kind } = owner;
  const name = encodeKey(runtime, key);
  const unknownMember = { ...deriveValue([owner]), owner, property: name };
  if (!table || (runtime.isPython && kind === "dict" && !isSubscript)) return unknownMember;
  if (name === UNKNOWN_KEY) {
    const owners = [owner, ...(owner.parents ?? [])];
    const members = owners
      .flatMap((one) => (one.table ? listEntries(runtime, one.table).entries : []))
      .map(([, member]) => member);
    return weakenValue(
      mergeAlternatives(members.map((member) => (kind === "instance" ? bindReceiver(member, owner) : member))),
    );
  }
  if (name === "__subclasses__")
    return { ...createUnknown(), invoke: () => createListObject(runtime, subclasses.get(owner) ?? [], false) };
  const found = findMember(runtime, owner, name);
  const unkeyed = table.values.get(UNKNOWN_KEY);
  const member =
    unkeyed && (!found || !/^…/.test(unkeyed.text) || unkeyed.invoke)
      ? weakenValue(mergeAlternatives(found ? [found, unkeyed] : [unkeyed, unknownMember]))
      : found;
  if (member) {
    const isMethod =
      kind !== "module" && !(runtime.isPython && (kind === "dict" || table.values.has(name)) && kind !== "class");
    const bound = isMethod ? bindReceiver(member, owner) : member;
    return listAlternatives(member).some(({ definition }) => definition?.isGetter)
      ? runtime.call(bound, { args: [] })
      : bound;
  }
  if (kind === "module") return owner.loadMember?.(name) ?? unknownMember;
  const base = findLibraryBase(owner);
  if (base) return { ...getLibraryMember(runtime, base, key), taint: owner.taint };
  if (runtime.isPython && /^__/.test(name)) runtime.escape(owner);
  const isAbsent =
    runtime.isScript &&
    !runtime.isPython &&
    !(name in Object.prototype) &&
    runtime.store.isStable(table, name) &&
    kind !== "class" &&
    !owner.parents?.[0]?.parents?.length;
  return isAbsent ? UNDEFINED : unknownMember;
}

function getSingleMember(
  runtime: ScriptRuntime,
  owner: ScriptValue,
  key: ScriptValue,
  isSubscript: boolean,
): ScriptValue {
  if (owner.constant && isNullish(owner) && runtime.isScript) return UNDEFINED;
  if (owner.isCommonJsExport && key.text === "default" && !owner.table?.values.has("default")) return owner;
  if (isList(key)) return sliceValue(runtime, owner, getElements(runtime, key).items);
  if (isList(owner)) return getListMember(runtime, owner, key);
  if (owner.table) return getObjectMember(runtime, owner, key, isSubscript);
  const name = getString(key);
  if (name === "length" && getString(owner) !== undefined) return createConstant(owner.text.length);
  if (name === "argv" && /^(?:sys|process|Bun)$/.test(owner.qualifiedName ?? "")) return runtime.argumentList;
  if (name === "main" && owner.qualifiedName === "require") return runtime.mainModule ?? createUnknown();
  if (name === "args" && runtime.isScript && owner.qualifiedName === "Deno")
    return sliceValue(runtime, runtime.argumentList, [createConstant(2)]);
  if (
    name !== undefined &&
    ENVIRONMENT.test(owner.qualifiedName ?? "") &&
    (runtime.isPython ? isSubscript : /^[A-Z_]/.test(name))
  )
    return readEnvironmentVariable(runtime, name);
  if (name === "pathname" && owner.known && owner.text.startsWith("/")) return owner;
  if (name === "name" && owner.text === TEMP_PATH && !owner.qualifiedName) return owner;
  const { selection } = owner;
  if (selection && (name === "name" || name === "path" || name === "suffix"))
    return name === "suffix"
      ? { ...createUnknown(), namePart: { selection, part: name } }
      : { text: owner.text, known: false, selection };
  const member = getLibraryMember(runtime, owner, key);
  // Reading `argv` makes yargs parse the arguments.
  if (member.qualifiedName === "Yargs#argv") return runtime.call(member, { args: [] });
  return member.items ? adoptValue(runtime, member) : member;
}

/** Code tests for a null alternative before it uses a member, or else it fails. */
function removeNull(value: ScriptValue): ScriptValue {
  const alternatives = value.alternatives?.filter((one) => !isNullish(one));
  return alternatives?.length ? { ...value, alternatives } : value;
}

export function getMember(
  runtime: ScriptRuntime,
  owner: ScriptValue,
  key: ScriptValue,
  isSubscript = false,
): ScriptValue {
  const { flow } = runtime;
  return flow.runAlternatives(runtime.isScript ? owner : removeNull(owner), (one) =>
    flow.runAlternatives(key, (name) => getSingleMember(runtime, one, name, isSubscript)),
  );
}

export function setMember(runtime: ScriptRuntime, owner: ScriptValue, key: ScriptValue, value: ScriptValue): void {
  runtime.flow.runAlternatives(owner, (one) => {
    const { table, qualifiedName } = one;
    if (!table) {
      if (ENVIRONMENT.test(qualifiedName ?? "")) runtime.store.open(runtime.environment);
      if (qualifiedName === "sys" || qualifiedName === "process")
        if (key.text === "argv") runtime.escape(runtime.argumentList);
      // In inline code, a change to any other library object is reported as an unknown call.
      if (qualifiedName && (ENVIRONMENT.test(qualifiedName) || !runtime.isScript))
        runtime.call({ ...one, qualifiedName: `${qualifiedName}=`, property: "set" }, { args: [key, value] });
      else runtime.escape(value);
      if (key.known) one.fields?.set(key.text, takeSnapshot(runtime, value));
      if (!one.known) one.taint = mergeTaint(one.taint, value.taint);
    } else if (isList(one)) {
      const index = getNumber(key) ?? -1;
      const added = isList(key) ? getElements(runtime, value).items : [value];
      updateElements(runtime, one, ({ items, isExact }) =>
        isExact && items[index]
          ? { items: items.with(index, value), isExact }
          : { items: [...items, ...added], isExact: false },
      );
    } else {
      const name = encodeKey(runtime, key);
      const previous = name === UNKNOWN_KEY ? table.values.get(name) : undefined;
      if (name === UNKNOWN_KEY) runtime.store.open(table);
      if (one.kind !== "dict" && isSpecialName(name)) recordImplicitCalls(runtime);
      if (runtime.escapedObjects.has(one)) runtime.escape(value);
      one.taint = mergeTaint(one.taint, value.taint);
      runtime.store.write(table, name, previous ? mergeAlternatives([previous, value]) : value);
    }
    return value;
  });
}
