import { posix } from "node:path";
import { createLiteral, createToken } from "../../../model/value.ts";
import { createInstance, createUnknown, deriveValue, toPlainValue } from "../../library/abstract-value.ts";
import { bindReceiver, findMember, runMethods } from "../classes.ts";
import { assumeDefault, isInheritedVariable, readEnvironmentVariable } from "../environment.ts";
import { setMember } from "../members.ts";
import { createListObject, createObject, getElements, getTruthiness } from "../objects.ts";
import type { Intrinsic, IntrinsicTable } from "../runtime.ts";
import { findDeclaringScope } from "../scopes.ts";
import {
  createBoolean,
  createConstant,
  getString,
  markOptional,
  mergeAlternatives,
  type ScriptValue,
  weakenValue,
} from "../values.ts";
import { parseJson } from "./json.ts";
import {
  copyDictionary,
  copyElements,
  createScheduler,
  exitProcess,
  getArgument,
  getLength,
  mapElements,
  returnArgument,
  returnToken,
  runElementCallback,
  toInteger,
  toText,
} from "./shared.ts";

const getEnvironmentVariable: Intrinsic = (runtime, call) => {
  const name = getString(call.args[0]);
  if (name === undefined) return undefined;
  const value = readEnvironmentVariable(runtime, name);
  const fallback = call.keywords?.get("default") ?? call.args[1];
  return fallback && isInheritedVariable(value) ? assumeDefault(runtime, value, fallback) : value;
};

const getAttribute: Intrinsic = (runtime, call) => {
  const member = runtime.getMember(getArgument(call, 0), getArgument(call, 1));
  return call.args[2] && !member.constant && !member.invoke ? mergeAlternatives([member, call.args[2]]) : member;
};

const startThread: Intrinsic = (runtime, call) => {
  const target = call.keywords?.get("target");
  if (!target) return undefined;
  const list = call.keywords?.get("args");
  const { items: args, isExact } = list ? getElements(runtime, list) : { items: [], isExact: true };
  const isOpen = !isExact || call.keywords?.has("kwargs");
  runtime.flow.runDeferred(() => runtime.call(target, { args: isExact ? args : args.map(weakenValue), isOpen }));
  return createInstance("Thread", createUnknown());
};

const mapLazily: Intrinsic = (runtime, { args: [callback, collection, ...others] }) => {
  if (!callback || !collection || others.length > 0) return undefined;
  return runtime.flow.runDeferred(() =>
    createListObject(runtime, mapElements(runtime, collection, callback).results, false),
  );
};

/** The path with another last part. Only its directory decides the rating, unless both are known. */
const renamePath: Intrinsic = (_runtime, { receiver = createUnknown(), args: [part = createUnknown()] }, name) => {
  if (receiver.selection) return undefined;
  const { dir, name: stem } = posix.parse(receiver.text);
  const text = posix.join(dir, name.endsWith("suffix") ? stem + part.text : part.text);
  return receiver.known ? createInstance("Path", { ...toPlainValue(part), text }) : undefined;
};

/** Fire calls the member that the first argument names, or else the component itself. */
const runFire: Intrinsic = (runtime, { args: [component] }) => {
  const table = runtime.callerScope && findDeclaringScope(runtime.callerScope, "").table;
  const exposed: ScriptValue = component ?? { ...createUnknown(), kind: "module", table };
  const target = exposed.kind === "class" ? runtime.call(exposed, { args: [], isOpen: true }) : exposed;
  const name = getString(runtime.argv[1])?.replaceAll("-", "_");
  const member = name && findMember(runtime, target, name);
  runtime.escape(
    member ? bindReceiver(member, target) : target.table ? runtime.getMember(target, createUnknown(), true) : target,
  );
  return createUnknown();
};

/** The decorator of a task, with or without options. The tasks in its options run with the same arguments. */
const defineTask: Intrinsic = (runtime, { args, keywords }) => {
  const [first] = args;
  if (first?.definition && args.length === 1 && !keywords?.size)
    return { ...createUnknown(), invoke: (call) => runtime.call(first, call) };
  const dependencies = ["pre", "post"]
    .flatMap((name) => keywords?.get(name) ?? [])
    .flatMap((list) => getElements(runtime, list).items);
  return {
    ...createUnknown(),
    invoke: (decoration) => ({
      ...createUnknown(),
      invoke: (call) => {
        for (const task of [...args, ...dependencies]) runtime.call(task, call);
        return runtime.call(getArgument(decoration, 0), call);
      },
    }),
  };
};

export const pythonIntrinsics: IntrinsicTable = {
  "fire.Fire": runFire,
  "sys.exit exit quit os.{_exit,abort}": exitProcess,
  "os.getenv os.environ.get": getEnvironmentVariable,
  "os.environ.{update,setdefault,pop,clear} os.{putenv,unsetenv}": (runtime) =>
    void runtime.store.open(runtime.environment),
  "sys.path.{insert,append}": (runtime, { args }) => {
    const directory = args.at(-1);
    if (directory?.known) runtime.importRoots.unshift(runtime.context.resolve(toPlainValue(directory)).text);
    return createUnknown();
  },
  "importlib.import_module __import__": (runtime, { args: [name] }) =>
    name?.known && runtime.callerScope ? runtime.loadModule(name.text, runtime.callerScope.file) : undefined,
  "unittest.main": (runtime) => {
    for (const testClass of runtime.testClasses)
      runMethods(runtime, { ...createObject(runtime, "instance"), parents: [testClass] }, /./);
    return createUnknown();
  },
  "globals locals": (runtime) => {
    const table = runtime.callerScope && findDeclaringScope(runtime.callerScope, "").table;
    return { ...createUnknown(), kind: "dict", table };
  },
  vars: (_runtime, { args: [object] }) => (object?.table ? { ...object, kind: "dict" } : undefined),
  "json.{load,loads}": parseJson,
  getattr: getAttribute,
  setattr: (runtime, call) => {
    setMember(runtime, getArgument(call, 0), getArgument(call, 1), getArgument(call, 2));
    return createUnknown();
  },
  len: (runtime, call) => getLength(runtime, getArgument(call, 0)),
  bool: (runtime, call) => createBoolean(getTruthiness(runtime, getArgument(call, 0))),
  "str os.fspath": (runtime, call, name) => (call.args.length === 1 ? toText(runtime, call, name) : undefined),
  int: (_runtime, call) => (call.args.length === 1 ? toInteger(getArgument(call, 0)) : undefined),
  "range time.{time,time_ns,strftime} os.getpid uuid.{uuid1,uuid4} secrets.token_hex random.randint #{strftime,isoformat,timestamp}":
    returnToken,
  "list tuple": (runtime, { args }) =>
    args[0]?.qualifiedName === "os.environ" ? undefined : copyElements(runtime, args[0], true),
  "set frozenset": (runtime, { args }) => copyElements(runtime, args[0], true, "set"),
  "sorted reversed iter tqdm.tqdm": (runtime, { args, keywords }) => {
    const key = keywords?.get("key");
    if (key && args[0]) runElementCallback(runtime, args[0], key);
    return args[0]?.qualifiedName === "os.environ" ? undefined : copyElements(runtime, args[0], false);
  },
  enumerate: (runtime, call) => {
    const source = getArgument(call, 0);
    const { items, isExact } = getElements(runtime, source);
    const isCounted = isExact && source.kind !== "set" && call.args.length === 1 && !call.keywords?.size;
    const pairs = items.map((item, index) =>
      createListObject(runtime, [
        isCounted ? createConstant(index) : createToken("…"),
        isExact ? item : weakenValue(item),
      ]),
    );
    return createListObject(runtime, pairs, isExact);
  },
  "any all": (runtime, call, name) => {
    const { items, isExact } = getElements(runtime, getArgument(call, 0));
    const answers = items.map((item) => getTruthiness(runtime, item));
    return createBoolean(
      isExact && !answers.includes(undefined)
        ? name === "any"
          ? answers.includes(true)
          : !answers.includes(false)
        : undefined,
    );
  },
  "sum shlex.join": (runtime, call) => deriveValue(getElements(runtime, getArgument(call, 0)).items),
  "dict types.SimpleNamespace argparse.Namespace": (runtime, { args: [source], keywords = new Map() }, name) =>
    source
      ? keywords.size === 0
        ? copyDictionary(runtime, source)
        : undefined
      : createObject(runtime, name === "dict" ? "dict" : "instance", [...keywords]),
  "map #map": (runtime, call, name) =>
    name === "map" || /Executor|Pool/.test(name) ? mapLazily(runtime, call, name) : undefined,
  filter: (runtime, { args: [test, collection] }) => {
    if (!test || !collection) return undefined;
    runElementCallback(runtime, collection, test);
    return collection.selection
      ? { ...collection, selection: { ...collection.selection, filtered: true } }
      : createListObject(runtime, getElements(runtime, collection).items.map(markOptional), false);
  },
  "functools.partial": (runtime, { args: [target = createUnknown(), ...args], keywords = new Map(), isOpen }) => ({
    ...createUnknown(),
    invoke: (later) =>
      runtime.call(target, {
        ...later,
        args: [...args, ...later.args],
        keywords: new Map([...keywords, ...(later.keywords ?? [])]),
        isOpen: isOpen || later.isOpen,
      }),
  }),
  "invoke.task fabric.task nox.session": defineTask,
  "functools.wraps": () => ({ ...createUnknown(), invoke: (call) => getArgument(call, 0) }),
  "asyncio.run": returnArgument,
  "asyncio.to_thread atexit.register #{submit,addCleanup,callback}": createScheduler(0, 1, false),
  "#run_in_executor": createScheduler(1, 2, false),
  "threading.Thread multiprocessing.Process": startThread,
  "Path#{with_suffix,with_name}": renamePath,
  "shlex.quote": (_runtime, { args: [word] }) =>
    word?.known ? createLiteral(`'${word.text.replaceAll("'", "'\\''")}'`) : word,
};
