// Perl, Ruby and PHP for the shared evaluator.
//
// 1. tokens.ts tokenizes the source, and extracts the code that strings interpolate.
// 2. syntax.ts finds the calls and their arguments, ignoring precedence and control flow.
// 3. The tables below map each function name to a file, process or network operation, or list it as pure.

import { createLiteral, sliceValue } from "../../model/value.ts";
import { createWordSet } from "../../paths/names.ts";
import {
  type AbstractValue,
  createList,
  createUnknown,
  getIterationValues,
  joinText,
} from "../library/abstract-value.ts";
import {
  findLibraryFunction,
  isPure,
  type Language,
  type LibraryCall,
  type LibraryFunction,
} from "../library/language.ts";
import * as common from "../library/library-functions.ts";
import { parseOneLiner } from "./syntax.ts";

/** A single argument is shell text; several are a program and its arguments. */
const runSystem: LibraryFunction = (call) =>
  common.startProcess(
    call,
    call.args.length > 1 ? createList([...call.args]) : call.getArgument(0),
    call.args.length < 2,
  );
const runShell: LibraryFunction = (call) => common.startProcess(call, call.getArgument(0), true);
const fetchUrl: LibraryFunction = (call) => common.sendRequest(call, call.getArgument(0), undefined);
const readFileOrUrl = ({ context, getArgument }: LibraryCall): AbstractValue =>
  /^(?:https?|ftp):/.test(getArgument(0).text) ? context.download(getArgument(0)) : context.read(getArgument(0));
/** The current input line under -n or -p. */
const getCurrentLine = ({ context }: LibraryCall): AbstractValue =>
  context.stdin?.selection ? context.stdin : createUnknown(context.taint);
const openFileOrPipe: LibraryFunction = (call) =>
  /^\|/.test(call.getArgument(0).text)
    ? runShell({ ...call, getArgument: () => sliceValue(call.getArgument(0), 1) })
    : common.openFile(call, call.getArgument(0), call.args[1] ?? createLiteral("r"));
const runUnknownCode: LibraryFunction = ({ evaluateCode }) => evaluateCode(createUnknown());
const changeModeWithModeFirst: LibraryFunction = (call) =>
  common.changeMode({ ...call, getArgument: (index) => call.getArgument(1 - index) });

/** `open(F, "> file")` and `open(F, ">", "file")`, or a pipe in place of either. */
function openPerlHandle(call: LibraryCall): AbstractValue | undefined {
  const [, mode = "", rest = ""] = /^\s*(\+?(?:>>|>|<)|\|-?|-\|)?\s*(.*)$/s.exec(call.getArgument(1).text) ?? [];
  const target = call.args[2] ?? { ...call.getArgument(1), text: rest };
  if (mode.includes("|") || rest.endsWith("|"))
    return common.startProcess(call, { ...target, text: target.text.replace(/\|$/, "") }, true);
  return common.openFile(
    call,
    target,
    createLiteral(mode.startsWith("+") ? "r+" : mode === ">>" ? "a" : mode === ">" ? "w" : "r"),
  );
}

export const perl: Language = {
  name: "Perl",
  parse: (source) => parseOneLiner(source, "perl"),
  normaliseName: (name) => name.replace(/^CORE\./, ""),
  functions: {
    "system exec": runSystem,
    readpipe: runShell,
    eval: common.evaluateArgument,
    open: openPerlHandle,
    "unlink rmdir": (call) =>
      common.deleteFiles(call.args.length > 0 ? call : { ...call, args: [getCurrentLine(call)], isRepeated: true }),
    "rmtree remove_tree File.Path.{rmtree,remove_tree}": common.deleteTree,
    "rename move": common.moveFile,
    copy: common.copyFile,
    "mkdir make_path mkpath": common.createPath,
    chdir: common.changeDirectory,
    chmod: changeModeWithModeFirst,
    kill: (call) => common.killProcess({ ...call, getArgument: (index) => call.getArgument(index + 1) }),
    glob: common.expandGlob,
    "get getprint LWP.Simple.get": fetchUrl,
    "decode_base64 pack": common.decodeData,
    "print printf say warn die": common.printArguments,
    "socket connect": runUnknownCode,
  },
  properties: { $_: getCurrentLine, "$ENV.*": common.getEnvironmentVariable, "%ENV": common.getEnvironment },
  pureNames: createWordSet(`
    pure chomp chop chr ord lc uc lcfirst ucfirst length substr index rindex sprintf split join map grep sort reverse keys values each
    push pop shift unshift splice scalar defined exists delete abs int hex oct sqrt log exp rand time localtime gmtime strftime eof close exit
    pos quotemeta unpack ref sleep sum min max uniq encode_base64 encode_json decode_json uri_escape uri_unescape binmode stat lstat`),
};

export const ruby: Language = {
  name: "Ruby",
  parse: (source) => parseOneLiner(source, "ruby"),
  normaliseName: (name) => name.replace(/^Kernel\./, ""),
  functions: {
    "system exec spawn IO.popen Open3.{capture2,capture3,popen3}": runSystem,
    readpipe: runShell,
    "eval instance_eval": common.evaluateArgument,
    "#{send,public_send,instance_eval} TCPSocket.{new,open}": runUnknownCode,
    "File.{read,readlines,binread,foreach} IO.{read,readlines} YAML.{load_file,safe_load_file}": common.readFile,
    "File.{write,binwrite} IO.write": common.writeFile,
    "File.{open,new}": openFileOrPipe,
    "URI.open Net.HTTP.get": fetchUrl,
    "Net.HTTP.{post,post_form}": (call) =>
      common.sendRequest(call, call.getArgument(0), undefined, call.getArgument(1)),
    "URI URI.parse": common.convertToText,
    "File.{delete,unlink} FileUtils.{rm,rm_f,rmdir} Dir.{rmdir,delete}": common.deleteFiles,
    "FileUtils.{rm_rf,rm_r,rmtree,remove_dir,remove_entry}": common.deleteTree,
    "File.rename FileUtils.{mv,move}": common.moveFile,
    "FileUtils.{cp,cp_r}": common.copyFile,
    "FileUtils.{mkdir,mkdir_p,touch} Dir.mkdir": common.createPath,
    "File.chmod FileUtils.chmod": changeModeWithModeFirst,
    "File.{exist?,file?,directory?,size}": common.inspectPath,
    "File.join": ({ args }) => joinText(args, "/"),
    "File.expand_path": common.expandHome,
    "Dir.glob": common.expandGlob,
    "Dir.home": common.getHomeDirectory,
    "Dir.pwd": common.getWorkingDirectory,
    "Dir.chdir": common.changeDirectory,
    "ENV.fetch": common.getEnvironmentVariable,
    "Base64.decode64": common.decodeData,
    "gets STDIN.read ARGF.read": common.readStdin,
    "puts print p pp printf warn": common.printArguments,
  },
  properties: {
    ENV: () => ({ ...common.getEnvironment(), qualifiedName: "ENV" }),
    "ENV.*": common.getEnvironmentVariable,
  },
  pureNames: createWordSet(
    "pure json yaml time date set JSON YAML.safe_load YAML.dump Time Date Math SecureRandom Digest Base64 format sprintf exit sleep File.basename",
  ),
  modules: createWordSet("fileutils securerandom digest base64 open-uri net/http"),
};

/** In PHP a string is a callback too: the name of any function. */
function mapArray(call: LibraryCall): void {
  const callback = call.getArgument(0, "callback");
  if (callback.definition || (callback.known && isPure(php, callback.text))) return;
  const callee =
    callback.known && callback.text !== call.name ? findLibraryFunction(php.functions, callback.text) : undefined;
  if (!callee) call.context.recordUnknown("code:unknown.call", { name: callback.text });
  for (const element of getIterationValues(call.getArgument(1, "array"))) {
    const args = [element, ...call.args.slice(2).map((extraArgument) => createUnknown(extraArgument.taint))];
    callee?.({ ...call, args, getArgument: (index) => args[index] ?? createUnknown(), isRepeated: true });
  }
}

export const php: Language = {
  name: "PHP",
  parse: (source) => parseOneLiner(source, "php"),
  functions: {
    "system exec shell_exec passthru popen proc_open readpipe": runShell,
    eval: common.evaluateArgument,
    fsockopen: runUnknownCode,
    array_map: mapArray,
    "file_get_contents file readfile parse_ini_file": readFileOrUrl,
    file_put_contents: common.writeFile,
    fopen: openFileOrPipe,
    copy: (call) => call.context.overwrite(call.getArgument(1), readFileOrUrl(call)),
    "unlink rmdir": common.deleteFile,
    rename: common.moveFile,
    mkdir: common.createPath,
    chmod: common.changeMode,
    glob: common.expandGlob,
    getenv: common.getEnvironmentVariable,
    "base64_decode gzinflate str_rot13": common.decodeData,
    "echo print print_r printf var_dump var_export": common.printArguments,
  },
  properties: {},
  pureNames: createWordSet(`
    pure json_encode json_decode strlen strtoupper strtolower substr trim explode implode count sprintf date time md5 sha1 hash
    base64_encode bin2hex random_bytes phpversion extension_loaded ini_get str_replace preg_match preg_replace password_hash exit
    fgets stream_get_contents array_sum array_keys in_array function_exists class_exists phpinfo`),
};
