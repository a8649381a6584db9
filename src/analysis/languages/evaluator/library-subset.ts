// The uses of library objects that the library tables model exactly.

import { createWordSet } from "../../paths/names.ts";
import { findLibraryFunction, isPure } from "../library/language.ts";
import { isStandardModule } from "../python/standard-modules.ts";
import { getElements, isList, listEntries } from "./objects.ts";
import type { ScriptRuntime } from "./runtime.ts";
import { type Call, listAlternatives, type ScriptValue } from "./values.ts";

/** The members of modules and objects with side effects that are data. */
const DATA_MEMBER =
  /\.[A-Z][A-Z_\d]+$|\.__(?:version|file|name)__$|^(?:os\.(?:name|\w*sep|devnull|environ)|sys\.(?:\w*(?:version|prefix|_info|_names|size|path|encoding)|platform|byteorder|flags|implementation|std(?:in|out|err))|process\.(?:env|std(?:in|out|err)|platform|arch|p?pid|release|config|features|title|execArgv)|module\.builtinModules|sqlite3\.\w*version\w*|Path#(?:name|stem|suffix|suffixes|parts))\b/;

/** The names of the functions and methods that change a built-in container. */
export const MUTATOR_NAME =
  /^(?:append\w*|extend\w*|insert|insort\w*|add|\w*update|subtract|set\w*|[gs]etattr|vars|remove|discard|delete|clear|pop\w*|push|(?:un)?shift|splice|fill|copyWithin|sort|reverse|rotate|shuffle|heap\w+|assign|i(?:add|concat|or|mul))$/;

interface Signature {
  names: RegExp;
  /** The number of positional arguments, apart from an options object and a callback. */
  argumentCount: number;
  options: ReadonlySet<string>;
}

/** The functions whose further arguments can change which program runs, or how a file is opened. */
const SIGNATURES: readonly Signature[] = [
  {
    names: /^(?:subprocess\.|asyncio\.create_subprocess)/,
    argumentCount: 1,
    options: createWordSet(
      "args shell cwd env input stdin stdout stderr capture_output text check timeout encoding errors universal_newlines",
    ),
  },
  { names: /^os\.(?:exec|spawn)/, argumentCount: 0, options: createWordSet("") },
  {
    names: /^(?:(?:io\.|codecs\.|gzip\.|Path#)?open)$/,
    argumentCount: 4,
    options: createWordSet("file mode encoding errors newline buffering"),
  },
  {
    names: /^child_process\./,
    argumentCount: 2,
    options: createWordSet("cwd env input stdio encoding timeout maxBuffer"),
  },
  { names: /^fs\.(?:readFile|createReadStream)$/, argumentCount: 2, options: createWordSet("encoding start end") },
];

/** Whether the calls of `value` may not be tracked once it is stored or passed on: a module, or an unlisted function. */
export function isUntrackedReference({ language, isPython }: ScriptRuntime, value: ScriptValue): boolean {
  const { qualifiedName: name, property } = value;
  if (!name || name.includes("(") || name.endsWith("#") || DATA_MEMBER.test(name)) return false;
  if (findLibraryFunction(language.functions, name)) return false;
  // A module exposes those that it imports. A built-in function such as `array` is no module.
  if (isPure(language, name)) return isPython && !property && isStandardModule(name);
  return name.startsWith("Path#") || language.modules?.has(name.split(".", 1)[0] ?? "") === true;
}

/** Whether `value` is a module with side effects that was reached through one without, as in `dataclasses.inspect`. */
export function isIndirectModule({ language, isPython }: ScriptRuntime, { qualifiedName = "" }: ScriptValue): boolean {
  const [first = "", second = ""] = qualifiedName.split(".");
  return (
    isPython &&
    isPure(language, first) &&
    /^(?!abc$)[a-z_]/.test(second) &&
    isStandardModule(second) &&
    !isPure(language, second)
  );
}

function matchesSignature(runtime: ScriptRuntime, { argumentCount, options }: Signature, call: Call): boolean {
  const args = call.args.flatMap(listAlternatives);
  const records = args.flatMap(({ kind, table }) => (kind === "dict" && table ? [listEntries(runtime, table)] : []));
  const names = [...(call.keywords?.keys() ?? []), ...records.flatMap(({ entries }) => entries.map(([name]) => name))];
  // In JavaScript, an unknown value after the first argument may be an options object.
  const mayHideOptions =
    !runtime.isPython &&
    call.args
      .slice(1)
      .flatMap(listAlternatives)
      .some(({ known, kind, invoke }) => kind === "instance" || !(known || kind || invoke));
  return (
    !call.isOpen &&
    !mayHideOptions &&
    args.every((argument) => !isList(argument) || getElements(runtime, argument).isExact) &&
    call.args.filter(({ kind, invoke }) => kind !== "dict" && !invoke).length <= argumentCount &&
    names.every((name) => options.has(name))
  );
}

/** Whether `call` may have an effect that the table entry for `callee` does not report. */
export function isUnmodelledCall(runtime: ScriptRuntime, callee: ScriptValue, call: Call): boolean {
  const { qualifiedName: name = "", property = "", owner } = callee;
  const signature = SIGNATURES.find(({ names }) => names.test(name));
  if (signature) return !matchesSignature(runtime, signature, call);
  if (findLibraryFunction(runtime.language.functions, name)) return false;
  if (/^[^#]*=$/.test(name) || (/^(?:sys|process|os)\./.test(name) && MUTATOR_NAME.test(property))) return true;
  if (!runtime.isPython || !owner || "table" in owner || (isPure(runtime.language, name) && !name.startsWith("pure")))
    return false;
  // With these arguments, the receiver is a `Path`, and no string, list or date.
  const hasTarget = call.args.length === 1 || call.isOpen === true || call.keywords?.has("target") === true;
  return hasTarget && (property === "replace" || property === "copy");
}
