// Python for the shared evaluator.
//
// 1. syntax/ converts the py-ast tree to the shared syntax tree.
// 2. `normaliseName` maps aliases such as `builtins.open` to one qualified name.
// 3. The tables below map that name to a file, process or network operation, or list it as pure.
// 4. shadowing.ts checks whether an import loads a local file instead of a standard module.

import { deletesRemote, listens } from "../../model/effects.ts";
import { createLiteral, createToken, joinValues } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import {
  type AbstractValue,
  createInstance,
  createList,
  createUnknown,
  deriveValue,
  joinPath,
  TEMP_PATH,
  toPlainValue,
} from "../library/abstract-value.ts";
import type { Language, Library, LibraryCall, LibraryFunction } from "../library/language.ts";
import * as common from "../library/library-functions.ts";
import { pipeStream } from "../library/streams.ts";
import { loadPythonParser } from "./load.ts";
import { thirdPartyFunctions, thirdPartyProperties } from "./third-party.ts";

const createPathObject = (value: AbstractValue): AbstractValue => createInstance("Path", value);
const wrapResultAsPath =
  (libraryFunction: LibraryFunction): LibraryFunction =>
  (call) =>
    createPathObject(libraryFunction(call) || createUnknown());
/** Adapts `libraryFunction` to a `Path` method: the receiver becomes the first argument. */
const toPathMethod =
  (libraryFunction: LibraryFunction): LibraryFunction =>
  (call) => {
    const args = [toPlainValue(call.receiver), ...call.args];
    return libraryFunction({
      ...call,
      args,
      getArgument: (index, keyword) =>
        index === 0 ? toPlainValue(call.receiver) : call.getArgument(index - 1, keyword),
    });
  };

function callOpen(call: LibraryCall): AbstractValue {
  return common.openFile(
    call,
    call.getArgument(0, "file"),
    call.getOption("mode") ?? call.args[1] ?? createLiteral("r"),
  );
}

function sendHttpRequest(call: LibraryCall): AbstractValue {
  const verb = call.name.split(/[.#]/).at(-1) ?? "";
  const urlIndex = verb === "request" ? 1 : 0;
  const body = call.getOption("data json files content") ?? (/^p/.test(verb) ? call.args[1] : undefined);
  return common.sendRequest(
    call,
    common.resolveClientUrl(call.receiver, call.getArgument(urlIndex, "url")),
    urlIndex ? call.getArgument(0, "method") : createLiteral(verb),
    body,
  );
}

function callUrlopen(call: LibraryCall): AbstractValue {
  const { fields } = call.getArgument(0, "url");
  const getOption = (name: string): AbstractValue | undefined => fields?.get(name);
  const body = call.getOption("data") ?? call.args[1];
  return common.sendRequest({ ...call, getOption }, call.getArgument(0, "url"), getOption("method"), body);
}

function makeArchive({ context, getArgument, getOption, args }: LibraryCall): AbstractValue {
  const format = getArgument(1, "format")
    .text.replace(/^(gz|xz)tar$/, "tar.$1")
    .replace("bztar", "tar.bz2");
  const path = joinValues([toPlainValue(getArgument(0, "base_name")), `.${format}`]);
  const directories = [getOption("root_dir") ?? args[2], getOption("base_dir") ?? args[3]];
  context.overwrite(
    path,
    deriveValue([
      context.read(
        joinPath(
          directories.filter((one) => one !== undefined),
          true,
        ),
      ),
    ]),
  );
  return path;
}

const fileFunctions: Library = {
  "open io.open codecs.open gzip.open": callOpen,
  "Path#open": toPathMethod(callOpen),
  "pathlib.{Path,PurePath,PosixPath}": ({ args }) => createPathObject(joinPath(args, true)),
  "pathlib.Path.home": wrapResultAsPath(common.getHomeDirectory),
  "pathlib.Path.cwd": wrapResultAsPath(common.getWorkingDirectory),
  "Path#joinpath": ({ receiver, args }) => createPathObject(joinPath([receiver, ...args], true)),
  "Path#expanduser": wrapResultAsPath(toPathMethod(common.expandHome)),
  "Path#{resolve,absolute}": ({ receiver }) => receiver,
  "Path#{as_posix,__str__}": ({ receiver }) => toPlainValue(receiver),
  "Path#{with_suffix,with_name,with_stem,relative_to}": wrapResultAsPath(common.deriveResult),
  "#{read_text,read_bytes}": toPathMethod(common.readFile),
  "#{write_text,write_bytes}": toPathMethod(common.writeFile),
  "#{unlink,rmdir}": toPathMethod(common.deleteFile),
  "Path#{rename,replace}": toPathMethod(common.moveFile),
  "#{mkdir,touch}": toPathMethod(common.createPath),
  "#{symlink_to,hardlink_to}": ({ context, receiver, getArgument }) => context.create(receiver, getArgument(0)),
  "#chmod": toPathMethod(common.changeMode),
  "#{exists,is_file,is_dir,is_symlink,stat}": toPathMethod(common.inspectPath),
  "#iterdir": wrapResultAsPath(toPathMethod(common.listDirectory)),
  "#{glob,rglob}": (call) => createPathObject(common.selectFiles(call, call.receiver, call.getArgument(0))),
  "File#{write,writelines}": (call) => common.writeToStream(call, call.receiver, call.getArgument(0)),
  "json.dump yaml.{dump,safe_dump} pickle.dump": (call) =>
    call.args[1] ? common.writeToStream(call, call.getArgument(1), call.getArgument(0)) : undefined,
  "csv.{writer,DictWriter}": common.returnArgument,
  "File#{writerow,writerows,writeheader}": (call) => common.writeToStream(call, call.receiver, call.getArgument(0)),
  "os.{remove,unlink,rmdir,removedirs}": common.deleteFile,
  "shutil.rmtree distutils.dir_util.remove_tree": common.deleteTree,
  "os.{rename,replace,renames} shutil.move": common.moveFile,
  "shutil.{copy,copy2,copyfile,copytree}": common.copyFile,
  "shutil.copyfileobj": (call) => pipeStream(call, call.getArgument(0), call.getArgument(1)),
  "shutil.make_archive": makeArchive,
  "os.{mkdir,makedirs}": common.createPath,
  "os.{symlink,link}": common.createLink,
  "os.truncate": common.writeFile,
  "os.{chmod,chown} shutil.chown": common.changeMode,
  "os.{listdir,scandir}": common.listDirectory,
  "os.walk": (call) =>
    createList([
      createList([
        deriveValue([]),
        common.selectFiles(call, call.getArgument(0), "*"),
        common.selectFiles(call, call.getArgument(0), "*"),
      ]),
    ]),
  "glob.{glob,iglob}": common.expandGlob,
  "os.{stat,lstat,access,readlink} os.path.{exists,isfile,isdir,islink,getsize,getmtime} shutil.disk_usage":
    common.inspectPath,
  "os.path.join": ({ args }) => joinPath(args, true),
  "os.path.expanduser": common.expandHome,
  "os.path.dirname": common.getParentDirectory,
  "os.path.{abspath,realpath,normpath}": common.normalisePath,
  "os.fspath str": common.convertToText,
  "os.getcwd": common.getWorkingDirectory,
  "os.chdir": common.changeDirectory,
  "tempfile.mkstemp": () => createList([createUnknown(), createToken(TEMP_PATH)]),
  "tempfile.NamedTemporaryFile": () => {
    const name = createToken(TEMP_PATH);
    return { ...createInstance("File", name), fields: new Map([["name", name]]) };
  },
  "tempfile.gettempdir": common.getTempDirectory,
  "tempfile.{mkdtemp,TemporaryDirectory}": common.createTempPath,
};

const processFunctions: Library = {
  "os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell": (call) =>
    common.startProcess(call, call.getArgument(0, "command"), true),
  "subprocess.{run,call,check_call,check_output,Popen}": (call) =>
    common.startProcess(call, call.getArgument(0, "args"), common.isTruthy(call.getOption("shell"))),
  "os.{execv,execvp,execve}": (call) => common.startProcess(call, call.getArgument(1), false),
  "os.{execl,execlp}": (call) => common.startProcess(call, createList(call.args.slice(1)), false),
  "os.{spawnl,spawnlp}": (call) => common.startProcess(call, createList(call.args.slice(2)), false),
  "runpy.run_path": ({ context, getArgument }) => context.run(["python3", toPlainValue(getArgument(0))]),
  "asyncio.create_subprocess_exec": (call) => common.startProcess(call, createList([...call.args]), false),
  "os.getpgid": common.returnArgument,
  "pty.spawn": ({ evaluateCode }) => evaluateCode(createUnknown()),
  "shlex.split": ({ getArgument }) => createList([createLiteral("sh"), createLiteral("-c"), getArgument(0)]),
  "os.{kill,killpg}": common.killProcess,
  "os.getenv os.environ.get": common.getEnvironmentVariable,
  "os.environ= os.putenv os.environ.setdefault": common.setEnvironmentVariable,
  "os.environ.{items,values,copy}": common.getEnvironment,
  "os.environ.keys len bool isinstance type hasattr": common.returnUntainted,
  "exec eval": common.evaluateArgument,
  compile: common.returnArgument,
  // These evaluate text as code or start a program, although the rest of their modules is pure.
  "typing.{get_type_hints,ForwardRef,evaluate_forward_ref} dataclasses.make_dataclass functools.singledispatch platform.popen json.tool.main ast.main base64.main calendar.main":
    ({ context, name }) => context.recordUnknown("code:unknown.call", { name }),
  "pickle.{loads,load} marshal.{loads,load}": ({ context, name, getArgument, evaluateCode }) => {
    const { taint, known } = getArgument(0);
    if (known || taint?.downloads || taint?.decoded) evaluateCode(deriveValue([getArgument(0)]));
    else context.recordUnknown("code:unknown.deserialisation", { name });
  },
  "base64.{b64decode,b32decode,b85decode,urlsafe_b64decode} bytes.fromhex codecs.decode zlib.decompress binascii.unhexlify":
    common.decodeData,
  "list sorted tuple set reversed iter": (call) =>
    call.getArgument(0).qualifiedName === "os.environ" ? createUnknown() : common.convertToList(call),
  "print pprint.pprint": (call) =>
    common.writeToStream(call, call.getOption("file") ?? createUnknown(), deriveValue(call.args)),
  "sys.stdout.write sys.stderr.write sys.stdout.buffer.write": common.printArguments,
  "input fileinput.input": common.readStdin,
};

const networkFunctions: Library = {
  "requests.{get,head,options,post,put,patch,delete,request} httpx.{get,head,post,put,patch,delete,request} Session#{get,head,post,put,patch,delete,request}":
    sendHttpRequest,
  "requests.Session httpx.{Client,AsyncClient} aiohttp.ClientSession": ({ getOption }) =>
    createInstance("Session", getOption("base_url") ?? createUnknown()),
  "urllib.request.urlopen urllib2.urlopen": callUrlopen,
  "urllib.request.Request": ({ getArgument, args, getOption }) => {
    const requestFields = {
      data: getOption("data") ?? args[1],
      method: getOption("method"),
      headers: getOption("headers"),
    };
    return {
      ...toPlainValue(getArgument(0, "url")),
      fields: new Map(
        Object.entries(requestFields).filter((entry): entry is [string, AbstractValue] => entry[1] !== undefined),
      ),
    };
  },
  "urllib.request.urlretrieve": ({ context, getArgument }) =>
    context.overwrite(getArgument(1, "filename"), context.download(getArgument(0, "url"))),
  "socket.create_connection http.client.{HTTPConnection,HTTPSConnection} smtplib.{SMTP,SMTP_SSL} ftplib.FTP": ({
    context,
    getArgument,
  }) => {
    context.download(common.createConnection(getArgument(0)));
    return common.createConnection(getArgument(0));
  },
  "socket.socket": () => common.createConnection(createUnknown()),
  "Connection#{connect,connect_ex}": ({ context, receiver, getArgument }) =>
    void context.download(Object.assign(receiver, common.createConnection(getArgument(0)))),
  "Connection#{send,sendall,sendto,sendmail,send_message,storbinary}": common.sendOverConnection,
  "Connection#{delete,rmd}": ({ context, receiver }) =>
    context.report(deletesRemote, [context.toTarget(toPlainValue(receiver), "host")]),
  "Connection#request": (call) =>
    common.sendRequest(call, call.receiver, call.getArgument(0), call.getOption("body") ?? call.args[2]),
  "Connection#{recv,getresponse}": ({ context, receiver }) => context.download(toPlainValue(receiver)),
  "Connection#{bind,listen} #serve_forever": ({ context }) => context.report(listens),
  "Connection#{settimeout,setsockopt,getsockname}": common.deriveResult,
  "os.dup2": ({ evaluateCode }) => evaluateCode(createUnknown()),
  "sqlite3.connect": ({ getArgument }) => createInstance("Sqlite", getArgument(0)),
  "Sqlite#{connect,begin,cursor,commit,fetchall,fetchone}": ({ receiver }) => receiver,
  "Sqlite#{execute,executescript,executemany}": common.executeSql,
  "#{execute,executemany,executescript,exec_driver_sql}": (call) =>
    common.executeStatement(call) ?? call.context.recordUnknown("code:unknown.call", { name: "execute" }),
};

export const python: Language = {
  name: "Python",
  parse: (source) => loadPythonParser()(source),
  functions: { ...fileFunctions, ...processFunctions, ...networkFunctions, ...thirdPartyFunctions },
  properties: {
    ...thirdPartyProperties,
    "sys.argv": ({ argv }) => createList([...argv]),
    "sys.stdin": common.readStdin,
    "sys.executable": () => createLiteral("python3"),
    "os.sep": () => createLiteral("/"),
    "os.environ": () => ({ ...common.getEnvironment(), qualifiedName: "os.environ" }),
    "os.environ.*": common.getEnvironmentVariable,
    "Path#parents": ({ receiver }) => {
      let ancestor = receiver;
      return createList(
        Array.from({ length: 4 }, () => {
          ancestor = createPathObject(common.getParentPath(ancestor));
          return ancestor;
        }),
      );
    },
    "Path#parent": ({ receiver }) => createPathObject(common.getParentPath(receiver)),
  },
  pureNames: createWordSet(`
    pure abs all any ascii bin bytearray bytes callable chr complex dict dir divmod enumerate filter float format frozenset hash hex id
    int issubclass map max min next object oct ord pow range repr round slice str sum zip exit quit Exception SystemExit ValueError
    RuntimeError AssertionError KeyError TypeError json re math cmath statistics collections itertools functools operator.itemgetter
    datetime time calendar zoneinfo decimal fractions random secrets string textwrap unicodedata hashlib hmac base64 binascii struct
    uuid csv difflib fnmatch heapq bisect copy enum dataclasses typing html ast tomllib tomli platform sysconfig shlex
    urllib.parse io.StringIO io.BytesIO os.path os.getpid os.getuid os.cpu_count os.uname os.urandom sys.exit sys.version_info
    sys.getsizeof shutil.which socket.gethostname yaml.safe_load yaml.safe_load_all importlib.metadata importlib.util.find_spec`),
  modules: createWordSet(`
    os sys pathlib shutil subprocess glob io codecs gzip zlib tempfile urllib http socket sqlite3 pprint fileinput importlib operator
    yaml requests httpx __future__ argparse logging signal stat traceback contextlib zipfile tarfile xml configparser`),
  normaliseName: (name) =>
    name
      // Every module exposes the modules that it imports, as in `platform.os`.
      .replace(/^.*\._?(?=(?:os|sys|subprocess|shutil|builtins|codecs|io|importlib|pathlib|socket)$)/, "")
      .replace(/^(?:builtins|__builtins__)\./, ""),
};
