// JavaScript (Node, Deno and Bun) for the shared evaluator.
//
// 1. syntax/ converts the Acorn tree to the shared syntax tree.
// 2. `normaliseName` maps aliases such as `node:fs` and `readFileSync` to one qualified name.
// 3. The tables below map that name to a file, process or network operation, or list it as pure.

import { listens } from "../../model/effects.ts";
import { createLiteral } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import {
  type AbstractValue,
  createInstance,
  createList,
  createUnknown,
  deriveValue,
  joinPath,
} from "../library/abstract-value.ts";
import type { Language, Library, LibraryCall } from "../library/language.ts";
import * as common from "../library/library-functions.ts";
import { pipeStream, runPipeline } from "../library/streams.ts";
import { parseJavaScript } from "./syntax/parse.ts";
import { spawnProcess, thirdPartyFunctions } from "./third-party.ts";

function sendHttpRequest(call: LibraryCall): AbstractValue {
  const address = call.getOption("hostname host") ?? call.getArgument(0);
  const response = common.sendRequest(call, address, call.getOption("method"));
  return { ...common.createConnection(address), taint: response.taint };
}

function callHttpClient(call: LibraryCall): AbstractValue {
  const verb = call.name.split(/[.#]/)[1];
  const body = call.getOption("data json body") ?? (verb?.startsWith("p") ? call.args[1] : undefined);
  return common.sendRequest(
    call,
    common.resolveClientUrl(call.receiver, call.getOption("url") ?? call.getArgument(0)),
    verb ? createLiteral(verb) : call.getOption("method"),
    body,
  );
}

const fileFunctions: Library = {
  "fs.{readFile,createReadStream,readJson,readTextFile,openAsBlob} Bun.file": common.readFile,
  "fs.{writeFile,truncate,outputFile,writeJson,writeTextFile} Bun.write": common.writeFile,
  "fs.appendFile": common.appendFile,
  "fs.createWriteStream": (call) =>
    common.openFile(call, call.getArgument(0), call.getOption("flags") ?? createLiteral("w")),
  "fs.open": (call) => common.openFile(call, call.getArgument(0), call.args[1] ?? createLiteral("r")),
  "File#{write,end}": (call) => common.writeToStream(call, call.receiver, call.getArgument(0)),
  "#{pipe,pipeTo}": (call) => pipeStream(call, call.receiver, call.getArgument(0)),
  "stream.pipeline stream/promises.pipeline stream.promises.pipeline": runPipeline,
  "fs.unlink": common.deleteFile,
  "fs.{rm,rmdir}": (call) =>
    common.deletePaths(
      call,
      call.getArgument(0),
      common.isTruthy(call.getOption("recursive")) ||
        (call.args.length > 1 && !call.getArgument(1).fields && !call.getArgument(1).definition) ||
        call.getArgument(1).fields?.has("") === true,
    ),
  "fs.{remove,emptyDir}": common.deleteTree,
  "fs.{rename,move}": common.moveFile,
  "fs.{copyFile,cp,copy}": common.copyFile,
  "fs.{mkdir,ensureDir}": common.createPath,
  "fs.{symlink,link}": common.createLink,
  "fs.{chmod,chown}": common.changeMode,
  "fs.{readdir,readDir}": common.listDirectory,
  "fs.glob glob.{sync,glob} fast-glob fast-glob.{sync,glob} globby.globby": common.expandGlob,
  "fs.{exists,pathExists,stat,lstat,access,readlink}": common.inspectPath,
  "fs.realpath": (call) => {
    common.inspectPath(call);
    return common.normalisePath(call);
  },
  "fs.{mkdtemp,makeTempDir,makeTempFile}": common.createTempPath,
  "path.join": ({ args }) => joinPath(args, false),
  "path.resolve": ({ args }) => joinPath(args, true),
  "path.dirname": common.getParentDirectory,
  "path.normalize url.fileURLToPath": common.normalisePath,
  String: common.convertToText,
  "os.homedir": common.getHomeDirectory,
  "os.tmpdir": common.getTempDirectory,
  "process.cwd": common.getWorkingDirectory,
  "process.chdir": common.changeDirectory,
};

const processFunctions: Library = {
  "child_process.exec": (call) => common.startProcess(call, call.getArgument(0), true),
  "child_process.{spawn,execFile} fs.Command": spawnProcess,
  "child_process.fork": (call) =>
    common.startProcess(
      call,
      createList([createLiteral("node"), call.getArgument(0), ...(call.getArgument(1).items ?? [])]),
      false,
    ),
  "Bun.spawn bun.spawn": (call) => common.startProcess(call, call.getOption("cmd") ?? call.getArgument(0), false),
  "process.kill": common.killProcess,
  "process.env= process.env.set": common.setEnvironmentVariable,
  "process.env.get": common.getEnvironmentVariable,
  "process.env.toObject": common.getEnvironment,
  "eval vm.{runInThisContext,runInNewContext,runInContext,Script}": common.evaluateArgument,
  Function: ({ args, evaluateCode }) => evaluateCode(args.at(-1) ?? createLiteral("")),
  atob: common.decodeData,
  "Buffer.from": (call) =>
    /^(?:base64|hex)/.test(call.getArgument(1).text) ? common.decodeData(call) : common.convertToText(call),
  "util.promisify Promise.resolve": common.returnArgument,
  "module.createRequire": () => ({ ...createUnknown(), qualifiedName: "require" }),
  "Array.from Set": common.convertToList,
  "Object.keys Boolean": common.returnUntainted,
  "console.{log,error,warn,info,debug,table,dir} process.stdout.write process.stderr.write": common.printArguments,
  "process.stdin.on": common.readStdin,
  "#{on,once}": ({ receiver }) => receiver,
  "process.exitCode= process= module= pure#=": common.deriveResult,
};

const networkFunctions: Library = {
  "fetch node-fetch undici.fetch": (call) => {
    const unknownOptions =
      call.args.length > 1 && !call.getArgument(1).fields ? deriveValue([call.getArgument(1)]) : undefined;
    return common.sendRequest(
      call,
      call.getArgument(0),
      call.getOption("method"),
      call.getOption("body") ?? unknownOptions,
    );
  },
  "https.{get,request}": sendHttpRequest,
  [["axios.", "got.", "ky.", "superagent.", "HttpClient#"]
    .map((prefix) => `${prefix}{get,head,post,put,patch,delete}`)
    .join(" ")]: callHttpClient,
  "axios got ky": callHttpClient,
  "axios.create got.extend ky.{create,extend}": ({ getOption }) =>
    createInstance("HttpClient", getOption("baseURL prefixUrl") ?? createUnknown()),
  "net.{connect,createConnection} WebSocket": (call) =>
    sendHttpRequest({ ...call, getArgument: (index) => call.args[index + 1] ?? call.getArgument(index) }),
  "Connection#{write,end,send}": common.sendOverConnection,
  "Connection#{destroy,setTimeout}": common.deriveResult,
  "https.createServer net.createServer": () => createInstance("Server", createUnknown()),
  "#{query,execute,$executeRaw,$executeRawUnsafe}": (call) =>
    common.executeStatement(call) ?? call.context.recordUnknown("code:unknown.call", { name: "query" }),
  "Server#listen": ({ context }) => context.report(listens),
};

function normaliseName(name: string): string {
  return name
    .replace(/^(?:node:|npm:|jsr:|globalThis\.|global\.)/, "")
    .replace(/^Deno\.(?=env|args|cwd|exit)/, "process.")
    .replace(/^(?:fs\/promises|fs\.promises|fs-extra|graceful-fs|Deno(?=\.))/, "fs")
    .replace(/^http\b/, "https")
    .replace(/^zx\.(?=(?:fs|os|path|fetch)\b)/, "")
    .replace(/\.default$|Sync$|\.(?:call|bind)\b(?!.)/, (suffix) => (/call|bind/.test(suffix) ? ".?" : ""));
}

export const javaScript: Language = {
  name: "JavaScript",
  parse: parseJavaScript,
  functions: { ...fileFunctions, ...processFunctions, ...networkFunctions, ...thirdPartyFunctions },
  properties: {
    "process.argv": ({ argv }) => createList([...argv]),
    "process.execPath": () => createLiteral("node"),
    "process.env": () => ({ ...common.getEnvironment(), qualifiedName: "process.env" }),
    "process.env.*": common.getEnvironmentVariable,
    "process.stdin": (call) => ({ ...call.context.read("-"), qualifiedName: "Stream#" }),
    __dirname: common.getWorkingDirectory,
    "dotenv.config().parsed": ({ context }) => context.read(".env"),
    "path.sep": () => createLiteral("/"),
  },
  pureNames: createWordSet(`
    pure JSON Math Number BigInt Date RegExp Map WeakMap Array Object String Symbol Promise Error TypeError URL URLSearchParams Intl
    Buffer TextEncoder TextDecoder Uint8Array parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent btoa
    structuredClone setTimeout clearTimeout setImmediate performance console path url util crypto assert querystring os process.exit
    process.hrtime process.memoryUsage process.uptime process.version process.versions require.resolve`),
  modules: createWordSet("fs child_process https net vm module process readline events stream zlib"),
  normaliseName,
};
