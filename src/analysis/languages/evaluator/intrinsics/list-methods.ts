import { createToken } from "../../../model/value.ts";
import { createUnknown } from "../../library/abstract-value.ts";
import { sliceValue } from "../members.ts";
import { createListObject, getElements, getTruthiness, isList, updateElements } from "../objects.ts";
import { decideEquality, testMembership } from "../operators.ts";
import type { ScriptRuntime } from "../runtime.ts";
import {
  type Call,
  createBoolean,
  createConstant,
  markOptional,
  mergeAlternatives,
  type ScriptValue,
  UNDEFINED,
  weakenValue,
} from "../values.ts";
import { copyElements, getArgument, getIndex, mapElements, runElementCallback } from "./shared.ts";
import { joinElements } from "./string-methods.ts";

/** The methods that take a callback, for a list or for any other collection. */
export function callIterationMethod(
  runtime: ScriptRuntime,
  receiver: ScriptValue,
  name: string,
  callback: ScriptValue,
): ScriptValue {
  const stopsEarly = /^(?:find|findIndex|some|every)$/.test(name);
  // After an early stop the callback does not run, so its writes are not certain.
  const guarded: ScriptValue = {
    ...createUnknown(),
    invoke: (call) => runtime.flow.runBranches([() => runtime.call(callback, call), () => undefined]),
  };
  const { elements, results, isExact } = mapElements(runtime, receiver, stopsEarly ? guarded : callback);
  if (name === "forEach") return UNDEFINED;
  if (name === "map") return createListObject(runtime, results, isExact);
  if (name === "flatMap")
    return createListObject(
      runtime,
      results.flatMap((result) => (isList(result) ? getElements(runtime, result).items : [result])),
      false,
    );
  const answers = results.map((result) => getTruthiness(runtime, result));
  const isDecided = isExact && !answers.includes(undefined);
  if (name === "some" || name === "every")
    return createBoolean(isDecided ? (name === "some" ? answers.includes(true) : !answers.includes(false)) : undefined);
  if (name === "findIndex") return isDecided ? createConstant(answers.indexOf(true)) : createToken("…");
  const matches = elements.flatMap((element, index) => {
    const { nameTest } = results[index] ?? {};
    if (!nameTest?.when || nameTest.selection !== element.selection) return answers[index] === false ? [] : [element];
    return [{ ...element, selection: { ...nameTest.selection, names: nameTest.names, filtered: true } }];
  });
  if (name === "filter") return createListObject(runtime, isDecided ? matches : matches.map(markOptional), isDecided);
  return isDecided ? (matches[0] ?? UNDEFINED) : weakenValue(mergeAlternatives(matches));
}

export function callListMethod(
  runtime: ScriptRuntime,
  list: ScriptValue,
  name: string,
  call: Call,
): ScriptValue | undefined {
  const { args, isOpen } = call;
  const first = getArgument(call, 0);
  const { items, isExact } = getElements(runtime, list);
  switch (name) {
    case "append":
    case "push":
    case "add":
    case "extend":
    case "unshift":
    case "insert": {
      const added =
        name === "extend"
          ? getElements(runtime, first)
          : { items: name === "insert" ? args.slice(1) : args, isExact: !isOpen };
      const position = name === "unshift" ? 0 : name === "insert" ? getIndex(first, 0) : Number.POSITIVE_INFINITY;
      if (runtime.escapedObjects.has(list)) for (const item of added.items) runtime.escape(item);
      updateElements(runtime, list, (content) => ({
        items: content.isExact
          ? content.items.toSpliced(position ?? 0, 0, ...added.items)
          : [...new Set([...content.items, ...added.items])],
        isExact: content.isExact && added.isExact && position !== undefined,
      }));
      return createUnknown();
    }
    case "pop":
    case "shift": {
      const index = name === "shift" ? 0 : getIndex(args[0], -1);
      const isKnown = isExact && index !== undefined && list.kind !== "set";
      updateElements(runtime, list, () => ({ items: isKnown ? items.toSpliced(index, 1) : items, isExact: isKnown }));
      return isKnown ? (items.at(index) ?? UNDEFINED) : weakenValue(mergeAlternatives(items));
    }
    case "sort":
    case "reverse":
    case "remove":
    case "discard":
    case "delete":
    case "clear":
      for (const argument of [...args, ...(call.keywords?.values() ?? [])])
        if (name === "sort") runElementCallback(runtime, list, argument);
        else if (argument.invoke) runtime.escape(argument);
      updateElements(runtime, list, (content) => ({
        items: /^(?:sort|reverse)$/.test(name) ? content.items : content.items.map(markOptional),
        isExact: content.isExact && content.items.length === 0,
      }));
      return /^(?:sort|reverse)$/.test(name) && !runtime.isPython ? list : createUnknown();
    case "includes":
    case "has":
      return args.length === 1 ? testMembership(runtime, first, list) : createBoolean(undefined);
    case "indexOf":
    case "index": {
      const matches = items.map((item) => decideEquality(item, first, !runtime.isPython));
      return isExact && args.length === 1 && !matches.includes(undefined)
        ? createConstant(matches.indexOf(true))
        : createToken("…");
    }
    case "at":
      return isExact && getIndex(first, 0) !== undefined
        ? (items.at(Number(first.text)) ?? UNDEFINED)
        : weakenValue(mergeAlternatives(items));
    case "slice":
      return sliceValue(runtime, list, args);
    case "copy":
      return copyElements(runtime, list, true, list.kind === "set" ? "set" : "list");
    case "concat": {
      const parts = [list, ...args].map((part) =>
        isList(part) ? getElements(runtime, part) : { items: [part], isExact: part.constant !== undefined },
      );
      return createListObject(
        runtime,
        parts.flatMap((part) => part.items),
        !isOpen && parts.every((part) => part.isExact),
      );
    }
    case "join":
      return joinElements(runtime, list, args[0] ?? createConstant(runtime.language.name === "Ruby" ? "" : ","));
    default:
      return undefined;
  }
}
