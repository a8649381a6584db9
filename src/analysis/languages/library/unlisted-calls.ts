import { changesRemote, showsSecret } from "../../model/effects.ts";
import { createLiteral, mergeTaint } from "../../model/value.ts";
import { probablyDestroys, reportDestructiveVerb } from "../../spec/unknown-program.ts";
import { type AbstractValue, createUnknown } from "./abstract-value.ts";
import { reportClientCall } from "./client-calls.ts";
import type { LibraryCall } from "./language.ts";
import { classifyMethod, toSnakeCase } from "./method-verbs.ts";
import { recordInsertion } from "./streams.ts";

const ARCHIVE_CONSTRUCTOR = /^(?:tarfile\.(?:open|TarFile)|\w*zip\w*\.\w*ZipFile|py7zr\.SevenZipFile)$/;
const SECRET_GETTER = /^(?:get|access|find|read)_?(?:password|secret|(?:frozen_)?credential|namespaced_secret)/i;
const SAVE_METHOD = /^(?:to_(?:csv|excel|json|parquet|pickle)|save(?:fig|txt)?|imwrite|toFile)$/;

function reportDeletion({ context, args }: LibraryCall, method: string): void {
  const verb = toSnakeCase(method)
    .replace(/^(?:rm\w+|rimraf|drain)/, "remove")
    .replace(/^flush_/, "flush");
  if (!reportDestructiveVerb(context, [createLiteral(verb), ...args.filter((arg) => arg.known)]))
    context.report(probablyDestroys, [], { verb });
}

/** Handles a call that no library table lists, with heuristics on its name and arguments. */
export function callUnlistedFunction(
  call: LibraryCall,
  callee: AbstractValue,
  derivedValue: AbstractValue,
): AbstractValue {
  const { context, args, getArgument, isScript } = call;
  const name = callee.qualifiedName?.replace("#", ".") ?? callee.property ?? callee.text;
  const method = callee.property ?? callee.qualifiedName?.split(".").at(-1) ?? "";
  // A computed member name can select any function.
  if (!isScript && callee.qualifiedName?.endsWith("?")) context.checkCode({ ...derivedValue, text: name });
  if (!isScript) context.recordUnknown("code:unknown.call", { name: name.replace(/\(\).+\./, "()….") || "…" });
  else if (/^[\w@/-]+\./.test(callee.qualifiedName ?? ""))
    context.recordUnknownName("code:unknown.libraries", name.split(".", 1)[0] ?? name);
  // What a script builds on an in-memory database, such as a session, is in memory too.
  const isInMemory = [callee.owner, ...args, call.getOption("bind")].some((value) => value?.text === ":memory:");
  if (isScript && isInMemory) return { ...derivedValue, text: ":memory:", qualifiedName: `${name}()` };
  const category = classifyMethod(name, method, callee, isScript);
  if (category === "disruption") context.report(changesRemote);
  // Without arguments, `destroy` closes a connection.
  else if (category && !/^drop_?database$/i.test(method) && !(method === "destroy" && args.length === 0))
    reportDeletion(call, method);
  reportClientCall(call, name, method);
  if (SECRET_GETTER.test(method)) context.report(showsSecret);
  // A credential passed to a library is used, not printed.
  let taint = mergeTaint(SECRET_GETTER.test(method) ? context.taint : undefined, {
    ...derivedValue.taint,
    credentials: undefined,
  });
  if (SAVE_METHOD.test(method) && getArgument(0).known) context.overwrite(getArgument(0), derivedValue);
  else if (!/^load_dotenv$|^config$/.test(method)) {
    for (const arg of args.filter(({ known, text }) => known && /^[^\s:]*[./][^\s:]*$/.test(text))) {
      if (context.locate(arg).isSecret) taint = mergeTaint(taint, context.read(arg).taint);
    }
  }
  if (callee.owner?.backingFile && getArgument(0).selection)
    taint = mergeTaint(taint, context.read(getArgument(0)).taint);
  recordInsertion(call, method, createUnknown(taint));
  return {
    ...derivedValue,
    text: `${method}(…)`,
    taint,
    qualifiedName: `${name}()`,
    backingFile: ARCHIVE_CONSTRUCTOR.test(name) ? (call.getOption("fileobj") ?? getArgument(0, "name")) : undefined,
    isConnected:
      /^[A-Z]|^(?:create|connect|init|login)/.test(method) &&
      /^[a-z@]/.test(name) &&
      (derivedValue.taint?.credentials !== undefined ||
        /^https?:/.test((call.getOption("url base_url baseUrl") ?? getArgument(0)).text)),
  };
}
