import { endsProcessesByName } from "../../model/effects.ts";
import { createLiteral } from "../../model/value.ts";
import { isCredentialName } from "../../paths/secrets.ts";
import {
  type AbstractValue,
  createInstance,
  createList,
  createUnknown,
  deriveValue,
  toPlainValue,
} from "../library/abstract-value.ts";
import type { Library, LibraryCall } from "../library/language.ts";
import * as common from "../library/library-functions.ts";

function runRemotely({ context, getArgument, name }: LibraryCall): AbstractValue {
  const command = toPlainValue(getArgument(0, "command"));
  return context.run([
    "ssh",
    { text: "host", known: false, isPlainToken: true },
    ...(name.endsWith("sudo") ? ["sudo"] : []),
    command,
  ]);
}

function createEngine({ context, name, getArgument }: LibraryCall): AbstractValue {
  const url = getArgument(0, "url");
  const path = /^sqlite:\/\/\/?(.*)/.exec(url.text)?.[1];
  context.recordUnknownName("code:unknown.libraries", "sqlalchemy");
  if (path === undefined) return { ...createUnknown(), qualifiedName: `${name}()` };
  return createInstance("Sqlite", path ? { ...url, text: path } : createLiteral(":memory:"));
}

/** Widely used packages. A call to any other is judged by its name (unlisted-calls.ts). */
export const thirdPartyFunctions: Library = {
  "sqlalchemy.text sqlalchemy.sql.text psycopg2.sql.{SQL,Identifier} psycopg.sql.{SQL,Identifier}":
    common.returnArgument,
  "sqlalchemy.create_engine": createEngine,
  "duckdb.connect aiosqlite.connect": ({ args }) => createInstance("Sqlite", args[0] ?? createLiteral(":memory:")),
  "duckdb.{sql,execute,query}": (call) =>
    common.executeStatement({ ...call, receiver: createInstance("Sqlite", createLiteral(":memory:")) }),
  "dotenv.dotenv_values": ({ context, args, getOption }) =>
    createUnknown(context.read(toPlainValue(args[0] ?? getOption("dotenv_path") ?? createLiteral(".env"))).taint),
  "psutil.process_iter": common.listProcesses,
  "psutil.pids": () => createUnknown({ listsProcesses: true }),
  "psutil.Process": ({ getArgument, name }) => ({
    ...deriveValue([getArgument(0)]),
    qualifiedName: getArgument(0).taint?.listsProcesses ? "ListedProcess#" : `${name}()`,
  }),
  "ListedProcess#{kill,terminate,send_signal}": ({ context }) => context.report(endsProcessesByName),
  "paramiko.SSHClient().exec_command fabric.Connection().{run,sudo}": runRemotely,
  "nox.Session().run": (call) => common.startProcess(call, createList([...call.args]), false),
  "invoke.Context().sudo": ({ context, getArgument }) =>
    context.run(["sudo", "sh", "-c", toPlainValue(getArgument(0))]),
  "invoke.run invoke.Context().run fabric.Connection().local pexpect.{run,spawn}": (call) =>
    common.startProcess(call, call.getArgument(0), true),
};

export const thirdPartyProperties: Library = {
  "django.conf.settings.*": ({ getArgument }) =>
    isCredentialName(getArgument(0).text) ? createUnknown({ credentials: [getArgument(0).text] }) : undefined,
};
