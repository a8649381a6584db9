import { posix } from "node:path";
import { endsProcessesByName } from "../../model/effects.ts";
import {
  createLiteral,
  createSelection,
  createToken,
  createUnknownValue,
  joinValues,
  mergeTaint,
  type Text,
  WHOLE_ENVIRONMENT,
} from "../../model/value.ts";
import { checkEmptiedInput } from "../../paths/losses.ts";
import { checkVariable } from "../../runtime/environment.ts";
import { CWD, createScalarBinding } from "../../runtime/scope.ts";
import {
  type AbstractValue,
  createInstance,
  createList,
  createUnknown,
  deriveValue,
  getIterationValues,
  joinPath,
  TEMP_PATH,
  toPlainValue,
} from "./abstract-value.ts";
import type { LibraryCall, LibraryFunction } from "./language.ts";

// The operations that all languages share. Each language's table maps its own function names to these.

const MAX_DATA_LENGTH = 8000;
const PROCESS_SEARCH = /^(?:pgrep|pidof|ps|tasklist)(?: |$)/;
const LOOPBACK_URL = /^https?:\/\/(?:localhost|127\.0\.0\.1)(?=:[^@]*$)/;

export const deriveResult: LibraryFunction = () => {};
export const returnUntainted: LibraryFunction = () => createUnknown();
export const returnArgument: LibraryFunction = ({ getArgument }) => getArgument(0);
export const convertToText: LibraryFunction = ({ getArgument }) => toPlainValue(getArgument(0));
export const normalisePath: LibraryFunction = ({ getArgument }) => joinPath([getArgument(0)], false);
export const convertToList: LibraryFunction = ({ getArgument }) =>
  getArgument(0).items
    ? createList([...getIterationValues(getArgument(0))])
    : getArgument(0).selection
      ? getArgument(0)
      : undefined;
export const readStdin: LibraryFunction = ({ context }) => context.read("-");
export const getHomeDirectory: LibraryFunction = ({ context }) => context.getVariable("HOME");
export const getWorkingDirectory: LibraryFunction = ({ context }) => context.cwd;
export const getTempDirectory: LibraryFunction = () => createToken("/tmp");
export const createTempPath: LibraryFunction = () => createToken(TEMP_PATH);
export const decodeData: LibraryFunction = ({ args }) =>
  createUnknown(mergeTaint(deriveValue(args).taint, { decoded: true }));
export const evaluateArgument: LibraryFunction = ({ getArgument, evaluateCode }) => evaluateCode(getArgument(0));
export const printArguments: LibraryFunction = ({ context, args }) =>
  context.print(createUnknownValue(`$(${context.name})`, deriveValue(args).taint));
export const readFile: LibraryFunction = (call) =>
  readContent(call, call.getArgument(0).text === "0" ? createLiteral("-") : call.getArgument(0));
export const writeFile: LibraryFunction = (call) => overwriteFile(call, call.getArgument(0), call.getArgument(1));
export const appendFile: LibraryFunction = ({ context, getArgument }) => context.append(getArgument(0), getArgument(1));
export const createPath: LibraryFunction = ({ context, getArgument }) => context.create(getArgument(0, "name"));
export const inspectPath: LibraryFunction = ({ context, getArgument }) => context.list(getArgument(0));
export const createLink: LibraryFunction = ({ context, getArgument }) => context.create(getArgument(1), getArgument(0));
export const copyFile: LibraryFunction = ({ context, getArgument }) =>
  context.overwrite(getArgument(1, "dst"), context.read(getArgument(0, "src")));
export const moveFile: LibraryFunction = (call) =>
  movePath(call, call.getArgument(0, "src"), call.getArgument(1, "dst"));
export const deleteFile: LibraryFunction = (call) => deletePaths(call, call.getArgument(0, "path"), false);
export const deleteTree: LibraryFunction = (call) => deletePaths(call, call.getArgument(0, "path"), true);
export const deleteFiles: LibraryFunction = (call) =>
  deletePaths(call, createList(call.args.length > 0 ? call.args.flatMap(getPaths) : [call.getArgument(0)]), false);
export const changeMode: LibraryFunction = ({ context, getArgument }) =>
  context.chmod(getArgument(0), { opens: /^0?o?[0-7]{2}[2367]$/.test(getArgument(1).text) });
export const killProcess: LibraryFunction = ({ context, getArgument, isScript, isRepeated }) => {
  const pid = getArgument(0);
  const isListed = pid.taint?.listsProcesses;
  const isChildProcess = isScript && pid.property === "pid" && !isListed;
  // In a loop, the ids come from a search for processes.
  const isSearch = isListed || (isScript && isRepeated && !pid.known);
  if (isChildProcess || getArgument(1).text === "0") return;
  if (isSearch) context.report(endsProcessesByName);
  else context.run(["kill", pid]);
};
export const listProcesses: LibraryFunction = () =>
  createList([createInstance("ListedProcess", createUnknown({ listsProcesses: true }))]);
export const changeDirectory: LibraryFunction = ({ context, getArgument }) =>
  context.frame.scope.set(CWD, createScalarBinding(context.resolve(getArgument(0))));
export const getEnvironmentVariable: LibraryFunction = ({ context, getArgument }) =>
  getArgument(0).known ? context.getVariable(getArgument(0).text) : getEnvironment();
export const expandHome: LibraryFunction = (call) => expandTilde(call, joinPath([call.getArgument(0)], false));
export const getParentDirectory: LibraryFunction = (call) => getParentPath(call.getArgument(0));
export const listDirectory: LibraryFunction = (call) => selectFiles(call, call.args[0] ?? createLiteral("."), "*");
export const expandGlob: LibraryFunction = (call) => selectFiles(call, createLiteral("."), call.getArgument(0));
export const setEnvironmentVariable: LibraryFunction = ({ context, getArgument }) => {
  checkVariable(context, getArgument(0).text, getArgument(1));
  if (getArgument(0).known)
    context.frame.scope.set(getArgument(0).text, createScalarBinding(toPlainValue(getArgument(1)), true));
};

export function isTruthy(getOption: AbstractValue | undefined): boolean {
  return getOption !== undefined && !/^(?:false|0|none|null)$/.test(getOption.text);
}

/** The whole environment, which includes credentials. */
export function getEnvironment(): AbstractValue {
  return createUnknown({ credentials: [WHOLE_ENVIRONMENT] });
}

/** A script takes paths from JSON files and statements from SQL files, so their text is fetched. */
function readContent({ context, isScript }: LibraryCall, path: AbstractValue): AbstractValue {
  // A fixture that the script wrote to its own temp directory is no secret, whatever its name.
  const fixture = isScript && path.text.startsWith(TEMP_PATH) ? context.getWrittenContent(path) : undefined;
  if (fixture) return deriveValue([fixture]);
  const content = context.read(path);
  const text =
    isScript && !content.taint?.secrets && /\.(?:json|sql)$/.test(path.text) ? context.getFileText(path) : undefined;
  return text !== undefined && text.length <= MAX_DATA_LENGTH ? { text, known: true, taint: content.taint } : content;
}

/** A script that writes computed text to each file of a listing edits them, as `sed -i` does. */
function overwriteFile({ context, isScript }: LibraryCall, path: AbstractValue, content?: AbstractValue): void {
  if (isScript && path.selection && !content?.known) context.edit(path);
  else context.overwrite(path, content);
}

function getPaths(value: AbstractValue): AbstractValue[] {
  return value.items ?? [value];
}

function expandTilde({ context }: LibraryCall, path: AbstractValue): AbstractValue {
  if (!/^~(?:\/|$)/.test(path.text)) return toPlainValue(path);
  return joinValues([context.getVariable("HOME"), { ...toPlainValue(path), text: path.text.slice(1) }]);
}

export function getParentPath(path: AbstractValue): AbstractValue {
  if (!path.known) return deriveValue([path]);
  return createLiteral(/(?:^|\/)\.{1,2}$/.test(path.text) ? `${path.text}/..` : posix.dirname(path.text));
}

/** The selection of files under `directory` that match `pattern`. */
export function selectFiles({ context }: LibraryCall, directory: AbstractValue, pattern: Text): AbstractValue {
  const { text, known } = typeof pattern === "string" ? createLiteral(pattern) : pattern;
  const literalPrefix = /^(?:[^*?[{]*\/)?/.exec(text)?.[0] ?? "";
  const root = !known
    ? createUnknownValue(text)
    : literalPrefix.startsWith("/")
      ? createLiteral(literalPrefix)
      : joinValues([toPlainValue(directory), literalPrefix], "/");
  const name = posix.basename(text);
  context.list(root);
  return /^\*+$/.test(name) || !known ? createSelection([root], [], false) : createSelection([root], [name]);
}

/** Deleting an unknown path in a loop is rated as recursive, since it can empty a directory. */
export function deletePaths({ context, isRepeated }: LibraryCall, paths: AbstractValue, recursive: boolean): void {
  for (const path of getPaths(paths)) {
    context.delete(toPlainValue(path), { recursive: recursive || (isRepeated && !path.known && !path.isPlainToken) });
  }
}

function movePath({ context }: LibraryCall, source: AbstractValue, destination: AbstractValue): void {
  context.edit(source);
  context.overwrite(destination, context.getWrittenContent(source));
}

/** `mode` is as for C's `fopen`. Numeric flags other than 0 count as a write. */
export function openFile(call: LibraryCall, path: AbstractValue, mode: AbstractValue): AbstractValue {
  const { context } = call;
  if (/^[012]$/.test(path.text)) return createInstance("Stream", context.read("-"));
  if (mode.known && !/[wax+]|^[1-9]/.test(mode.text)) return readContent(call, path);
  if (mode.known && mode.text.includes("x")) context.create(path, createUnknown());
  else if (mode.known && mode.text.includes("a")) context.append(path);
  else if (mode.known && mode.text.includes("r")) context.edit(path);
  else {
    overwriteFile(call, path);
    if (path.known && mode.text.startsWith("w"))
      return {
        ...createInstance("File", { ...path, taint: undefined }),
        readCountAtOpen: context.frame.files.readCount,
      };
  }
  return createInstance("File", { ...path, taint: mode.text.includes("r") ? context.read(path).taint : undefined });
}

/** `openFile` has reported the write. This propagates the taint of `data`, and reports a read since the truncation. */
export function writeToStream({ context }: LibraryCall, file: AbstractValue, data: AbstractValue): void {
  if (file.readCountAtOpen !== undefined) checkEmptiedInput(context.frame, toPlainValue(file), file.readCountAtOpen);
  if (file.qualifiedName === "File#") context.recordContent(file, deriveValue([context.getWrittenContent(file), data]));
  else context.print(deriveValue([data]));
}

/** Whether `line` only discards changes in a repository that the script created in its own temp directory. */
function isTemporaryRepositoryCommand(line: AbstractValue, cwd: AbstractValue): boolean {
  const match = /^git (?:-C (\S+) )?(?:reset|clean|checkout|restore)(?: [\w ./~^=-]*)?$/.exec(line.text);
  const directory = match?.[1] ?? cwd.text;
  return match !== null && directory.startsWith(TEMP_PATH) && !directory.includes("..");
}

/** The data that the options of `call` connect to a child's stdin. `PIPE` and other constants are not data. */
function getProcessInput({ getOption }: LibraryCall): AbstractValue | undefined {
  const stream = getOption("stdin") ?? getOption("stdio")?.items?.[0];
  const isData =
    stream &&
    (stream.property === "stdout" || stream.taint?.downloads || stream.taint?.secrets || /\s/.test(stream.text));
  return getOption("input") ?? (isData ? toPlainValue(stream) : undefined);
}

/** Runs `command` as an argument list or, with `viaShell`, as shell text. Its output is assumed to be printed. */
export function startProcess(call: LibraryCall, command: AbstractValue, viaShell: boolean): AbstractValue {
  const line = command.items ? joinValues(command.items, " ") : command;
  if (/^(?:kill|taskkill) (?!-0 )[^;&|`$\n]*$/.test(line.text) && line.taint?.listsProcesses) {
    call.context.report(endsProcessesByName);
    return createUnknown();
  }
  const output = runProcess(call, command, viaShell, getProcessInput(call));
  const listsProcesses = PROCESS_SEARCH.test(line.text);
  return {
    ...output,
    taint: listsProcesses ? mergeTaint(output.taint, { listsProcesses }) : output.taint,
    writeInput: (input) => runProcess(call, command, viaShell, input),
  };
}

function runProcess(
  { context, getOption, isScript, name: functionName }: LibraryCall,
  command: AbstractValue,
  viaShell: boolean,
  stdin: AbstractValue | undefined,
): AbstractValue {
  const words = command.items?.map(toPlainValue);
  const envFields = getOption("env")?.fields ?? [];
  const env = [...envFields].filter(([name]) => name).map(([name, value]) => [name, toPlainValue(value)] as const);
  const options = { cwd: getOption("cwd"), stdin, env };
  // Scripts routinely compute their commands. That is not obfuscation, unless the text is downloaded or decoded.
  const line = words?.length ? (viaShell ? joinValues(words, " ") : (words[0] as AbstractValue)) : command;
  if (isScript && isTemporaryRepositoryCommand(words ? joinValues(words, " ") : command, options.cwd ?? context.cwd)) {
    context.edit(createToken(TEMP_PATH));
    return createUnknown();
  }
  if (isScript && !line.known && !line.isPlainToken && !line.taint?.downloads && !line.taint?.decoded) {
    context.recordUnknown("code:unknown.call", { name: functionName });
    if (!viaShell || !/^[\w./-]+ /.test(line.text)) return deriveValue([command]);
    return context.runShell({ text: line.text.replaceAll("…", "$value"), known: true, taint: line.taint }, options);
  }
  if (viaShell) return context.runShell(words?.length ? joinValues(words, " ") : toPlainValue(command), options);
  return context.run(words?.length ? words : [toPlainValue(command)], options);
}

/** An HTTP request. A credential in a header authenticates, but a secret file's content there is an upload. */
export function sendRequest(
  { context, getOption, isScript }: LibraryCall,
  url: AbstractValue,
  method: AbstractValue | undefined,
  body?: AbstractValue,
): AbstractValue {
  // A script commonly computes the port of its own server.
  const origin = isScript && !url.known ? LOOPBACK_URL.exec(url.text)?.[0] : undefined;
  const address = origin ? { text: origin, known: true, taint: url.taint } : url;
  const secrets = deriveValue([getOption("headers"), getOption("params"), getOption("cookies")]).taint?.secrets;
  const isDownloadOnly =
    !body && !secrets && (!method || (method.known && /^(?:get|head|options)$/i.test(method.text)));
  if (isDownloadOnly) return createInstance("Response", context.download(toPlainValue(address)));
  context.upload(
    toPlainValue(address),
    body,
    createUnknown({ secrets }),
    createUnknown({ secrets: address.taint?.secrets }),
  );
  return createInstance("Response", createUnknown({ downloads: [context.toTarget(address, "host").value] }));
}

/** `url` as the HTTP client `client` resolves it. The text of a client is its base URL, if it has one. */
export function resolveClientUrl(client: AbstractValue, url: AbstractValue): AbstractValue {
  return /^https?:/.test(client.text) && !/^https?:/.test(url.text)
    ? joinValues([toPlainValue(client), toPlainValue(url)], "/")
    : url;
}

/** An open connection to `address`. Later writes to it are uploads. */
export function createConnection(address: AbstractValue): AbstractValue {
  return createInstance("Connection", address.items?.[0] ?? address);
}

export const sendOverConnection: LibraryFunction = ({ context, receiver, args }) => {
  if (args.length > 0) context.upload(toPlainValue(receiver), ...args);
};

function isSqlStatement({ text }: AbstractValue): boolean {
  return /^\s*(?:--.*\n\s*)*(?:drop|delete|truncate|update|alter|insert|select|create|begin;?|with|set|grant|revoke)\s/i.test(
    text,
  );
}

/** Executes the SQL statement that `call` passes, as text or in an options object. Returns `undefined` if it has none. */
export function executeStatement(call: LibraryCall): AbstractValue | undefined {
  const statement = call.getOption("text sql query statement") ?? call.getArgument(0);
  if (!isSqlStatement(statement)) return undefined;
  executeSql({ ...call, getArgument: () => statement });
  return call.receiver;
}

export const executeSql: LibraryFunction = ({ context, getArgument, receiver }) => {
  context.run(
    receiver.qualifiedName === "Sqlite#"
      ? ["sqlite3", toPlainValue(receiver), toPlainValue(getArgument(0))]
      : ["psql", "-c", toPlainValue(getArgument(0))],
  );
  return receiver;
};
