import { deletesRemote, endsProcessesByName, showsSecret } from "../../model/effects.ts";
import { createToken, createUnknownValue, joinValues } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import { splitCommandLine } from "../cmd/words.ts";
import { createInstance, createUnknown, deriveValue, joinPath, toPlainValue } from "../library/abstract-value.ts";
import type { Language, LibraryFunction } from "../library/language.ts";
import * as common from "../library/library-functions.ts";
import { EMPTY_NODE } from "../syntax-tree.ts";
import { changesRegistry, setsPersistentVariable } from "./effects.ts";
import { getWindowsVariable, setWindowsVariable } from "./environment.ts";
import { runNative } from "./native.ts";

const setEnvironmentVariable: LibraryFunction = ({ context, getArgument, args }) => {
  if (args.length > 2 && !/process$/i.test(getArgument(2).text))
    context.report(setsPersistentVariable, [getArgument(0)]);
  else setWindowsVariable(context, getArgument(0).text, toPlainValue(getArgument(1)));
};

const getSpecialDirectory: LibraryFunction = ({ context, getArgument }) => {
  const name = /(?:userprofile|desktop|documents|startup)$/i.exec(getArgument(0).text)?.[0].toLowerCase();
  if (!name) return createUnknown();
  const relativePath = {
    desktop: "/Desktop",
    documents: "/Documents",
    startup: "/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
  }[name];
  return createToken(joinValues([context.getVariable("HOME"), relativePath ?? ""]).text);
};

/** The .NET calls that PowerShell commands make. Names are in lower case and without `System.`. */
export const dotnet: Language = {
  name: ".NET",
  parse: () => EMPTY_NODE,
  functions: {
    "io.file.{readalltext,readalllines,readallbytes,readlines,openread}": common.readFile,
    "io.file.{writealltext,writealllines,writeallbytes,create}": common.writeFile,
    "io.file.{appendalltext,appendalllines}": common.appendFile,
    "io.file.delete": common.deleteFile,
    "io.directory.delete": (call) => common.deletePaths(call, call.getArgument(0), common.isTruthy(call.args[1])),
    "microsoft.visualbasic.fileio.filesystem.{deletefile,deletedirectory}": common.deleteTree,
    "#delete": (call) => common.deletePaths(call, toPlainValue(call.receiver), call.args.length > 0),
    "io.file.copy": common.copyFile,
    "io.file.move io.directory.move": common.moveFile,
    "io.directory.createdirectory": common.createPath,
    "io.file.exists io.directory.exists": common.inspectPath,
    "io.directory.{getfiles,enumeratefiles}": common.listDirectory,
    "io.path.combine": ({ args }) => joinPath(args, true),
    "io.path.getfullpath": common.convertToText,
    "io.path.gettemppath": ({ context }) => getWindowsVariable(context, "TEMP", ""),
    "io.path.gettempfilename": common.createTempPath,
    "io.path.getrandomfilename guid.newguid": () => createToken("XXXXXXXX"),
    "environment.getfolderpath": getSpecialDirectory,
    "environment.getenvironmentvariable": ({ context, getArgument }) =>
      getWindowsVariable(context, getArgument(0).text, `$env:${getArgument(0).text}`),
    "environment.getenvironmentvariables": common.getEnvironment,
    "environment.setenvironmentvariable": setEnvironmentVariable,
    "microsoft.win32.registry.setvalue": ({ context, getArgument }) =>
      context.report(changesRegistry, [getArgument(0)]),
    "convert.frombase64string": common.decodeData,
    "scriptblock.create #{invokescript,newscriptblock}": (call) =>
      createInstance("Ran", common.evaluateArgument(call) || createUnknown()),
    "reflection.assembly.load": ({ getArgument, evaluateCode }) => evaluateCode(deriveValue([getArgument(0)])),
    "diagnostics.process.start": ({ context, getArgument, args }) =>
      runNative(context, [getArgument(0), ...args.slice(1).flatMap(splitCommandLine)]),
    "diagnostics.process.{getprocesses,getprocessesbyname}": () => createUnknown({ listsProcesses: true }),
    "#kill": ({ context, receiver }) => context.report(endsProcessesByName, [toPlainValue(receiver)]),
    "#{downloadstring,downloaddata,getstringasync}": ({ context, getArgument }) => context.download(getArgument(0)),
    "#downloadfile": ({ context, getArgument }) => context.overwrite(getArgument(1), context.download(getArgument(0))),
    "#{uploadstring,uploaddata,uploadvalues,postasync,putasync,patchasync}": ({ context, getArgument, args }) =>
      context.upload(getArgument(0), ...args),
    "#deleteasync": ({ context, getArgument }) =>
      context.report(deletesRemote, [context.toTarget(getArgument(0), "host")]),
    "#uploadfile": ({ context, getArgument, args }) =>
      context.upload(getArgument(0), context.read(args.at(-1) ?? createUnknown())),
    "#getnetworkcredential runtime.interopservices.marshal.securestringtobstr": ({ context }) => {
      context.report(showsSecret);
      return createUnknownValue("…", { secrets: [context.name] });
    },
    "console.{write,writeline}": ({ args }) => deriveValue(args),
    "net.webclient.new net.http.httpclient.new": common.deriveResult,
    // With a name instead of a script block, `ForEach` calls that method of each element.
    "#foreach": ({ context, getArgument }) =>
      getArgument(0).known ? context.recordUnknown("code:unknown.call", { name: getArgument(0).text }) : undefined,
    "#tostring": ({ receiver }) => toPlainValue(receiver),
    "#{trimstart,trimend,tolower,toupper,tolowerinvariant,startswith,endswith,contains,containskey,indexof,lastindexof,padleft,padright,equals,gettype,getenumerator,adddays,addhours,addminutes,where,dispose,waitforexit,isinrole}":
      common.deriveResult,
  },
  properties: {},
  pureNames: createWordSet(`
    pure math string char int int32 int64 double bool datetime timespan guid regex text.regularexpressions text.encoding text.utf8encoding
    text.stringbuilder convert bitconverter uri version array io.path psobject pscustomobject hashtable collections
    security.principal security.cryptography.sha256 diagnostics.stopwatch`),
  normaliseName: (name) => name.replace(/^system\./, ""),
};
