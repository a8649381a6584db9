import { createLiteral, joinValues } from "../../model/value.ts";
import {
  type AbstractValue,
  createInstance,
  createList,
  createUnknown,
  getIterationValues,
  toPlainValue,
} from "../library/abstract-value.ts";
import type { Library, LibraryCall, LibraryFunction } from "../library/language.ts";
import * as common from "../library/library-functions.ts";
import { QUOTE_FUNCTION } from "./syntax/expressions.ts";

export function spawnProcess(call: LibraryCall): AbstractValue {
  const argumentList = call.getOption("args") ?? call.args[1];
  const processArguments =
    argumentList && !argumentList.fields && !argumentList.definition ? getIterationValues(argumentList) : [];
  return common.startProcess(
    call,
    createList([call.getArgument(0), ...processArguments]),
    common.isTruthy(call.getOption("shell")),
  );
}

/** A template tag that runs a command. Called with options, it returns itself. */
const runTemplate: LibraryFunction = (call) =>
  call.getArgument(0).fields
    ? { ...createUnknown(), qualifiedName: call.name }
    : common.startProcess(call, call.getArgument(0), true);

/** In the template of such a tag, a value is one word, and a list is one word for each item. */
function quoteArgument(value: AbstractValue): AbstractValue {
  if (value.items) return joinValues(value.items.map(quoteArgument), " ");
  if (!value.known || /^[\w@%+=:,./-]+$/.test(value.text)) return toPlainValue(value);
  return { ...toPlainValue(value), text: `'${value.text.replaceAll("'", "'\\''")}'` };
}

/** shelljs takes the arguments of the program that it imitates, and expands wildcards. */
const runImitatedProgram: LibraryFunction = ({ context, name, args }) => {
  const words = args
    .flatMap((arg) => arg.items ?? [arg])
    .map((word) => ({ ...toPlainValue(word), glob: word.text.includes("*") }));
  return context.run([name.slice("shelljs.".length), ...words]);
};

const deleteMatches: LibraryFunction = (call) => {
  const patterns = (call.getArgument(0).items ?? [call.getArgument(0)]).filter(({ text }) => !text.startsWith("!"));
  common.deletePaths(
    call,
    createList(patterns.map((pattern) => ({ ...pattern, glob: pattern.text.includes("*") }))),
    true,
  );
};

const openDatabase: LibraryFunction = ({ args }) => createInstance("Sqlite", args[0] ?? createLiteral(":memory:"));

/** Widely used packages. A call to any other is judged by its name (unlisted-calls.ts). */
export const thirdPartyFunctions: Library = {
  "execa execa.{execa,sync} cross-spawn cross-spawn.{spawn,sync}": (call) =>
    call.args.length === 1 && call.getArgument(0).text.includes(" ") ? runTemplate(call) : spawnProcess(call),
  "$ @david/dax @david/dax.$ dax-sh $.sync zx.$.sync execa.$.sync Bun.$ bun.$ zx.$ execa.{$,execaCommand,command} shelljs.exec":
    runTemplate,
  "cd zx.cd shelljs.cd": common.changeDirectory,
  "shelljs.{rm,cp,mv,mkdir,chmod,ln,cat,touch}": runImitatedProgram,
  "del del.{delete,deleteAsync,sync} rimraf rimraf.{sync,rimraf}": deleteMatches,
  "better-sqlite3 sqlite.Database sqlite3.Database sqlite3.verbose().Database bun:sqlite.Database": openDatabase,
  "Sqlite#{exec,run,prepare,query,all,get}": common.executeStatement,
  "ps-list find-process": common.listProcesses,
  [QUOTE_FUNCTION]: ({ getArgument }) => quoteArgument(getArgument(0)),
};
