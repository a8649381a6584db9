import { type Effect, mayReadRemote } from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import { joinValues } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { stopsService } from "../../system/services.ts";
import { parseServerHost } from "../execution-host.ts";
import { createConnectionHandlerFactory, type DatabaseConnection, reportOnConnection } from "./connection.ts";
import {
  addsData,
  changesAllRows,
  changesGrants,
  changesRows,
  changesSchema,
  deletesAllRows,
  deletesRows,
  dropsDatabase,
  dropsObject,
  dropsTable,
  dumps,
  opensPrompt,
  queries,
  replacesRows,
  restores,
  runsUnseen,
} from "./effects.ts";

const HARMLESS_METHODS =
  createWordSet(`find findOne count countDocuments estimatedDocumentCount distinct aggregate stats explain getIndexes
  getCollectionNames getCollectionInfos getCollection getSiblingDB getMongo getDBNames getName getUsers version status hello
  isMaster serverStatus currentOp limit skip sort toArray pretty forEach map filter join print printjson log stringify
  ObjectId ISODate Date now function if for while quit`);

/** `unfilteredEffect` applies if the method's filter argument is empty. */
const METHOD_EFFECTS: readonly [names: ReadonlySet<string>, effect: Effect, unfiltered?: Effect][] = [
  [createWordSet("dropDatabase"), dropsDatabase],
  [createWordSet("drop"), dropsTable],
  [createWordSet("dropIndex dropIndexes"), dropsObject],
  [createWordSet("deleteMany remove"), deletesRows, deletesAllRows],
  [createWordSet("deleteOne findOneAndDelete"), deletesRows],
  [createWordSet("updateMany"), changesRows, changesAllRows],
  [createWordSet("update updateOne replaceOne findOneAndUpdate findOneAndReplace findAndModify save"), changesRows],
  [createWordSet("insert insertOne insertMany"), addsData],
  [createWordSet("createIndex createIndexes createCollection renameCollection initiate"), changesSchema],
  [
    createWordSet("createUser dropUser dropAllUsers updateUser changeUserPassword grantRolesToUser createRole"),
    changesGrants,
  ],
  [createWordSet("shutdownServer"), stopsService],
];

const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;
const METHOD_CALL = /(?<![\w$])([\w$]+)\s?\((?=(\s*(?:\{\s*\}\s*)?[,)])?)/g;
/** The collection before a method: `users.`, `("users").` or `["users"].` */
const RECEIVER = /(?:"([\w.-]+)"[)\]]|([\w$]+))\.$/;
const MAX_RECEIVER_LENGTH = 80;
const DATABASE_COMMAND = /\b(?:run|admin)Command\(\s*\{?\s*"?(\w+)/g;

function analyseMongoScript(invocation: ProgramInvocation, connection: DatabaseConnection, script: Value): void {
  const sourceText =
    script.known || script.isPlainToken || !/^\s*[$`]/.test(script.text) ? script.text : invocation.checkCode(script);
  // String literals are emptied unless they could be a name, so that no method call matches inside one.
  const code = (sourceText ?? "").replace(STRING_LITERAL, (text) =>
    /^.[\w.-]*.$/.test(text) ? `"${text.slice(1, -1)}"` : '""',
  );
  const unknownMethods = new Set<string>();
  const methodCalls = [...code.matchAll(METHOD_CALL)].map(({ 1: method = "", 2: empty, index }) => {
    const receiver = RECEIVER.exec(code.slice(Math.max(index - MAX_RECEIVER_LENGTH, 0), index));
    return { method, empty, name: receiver?.[1] ?? receiver?.[2] };
  });
  for (const [, method = ""] of code.matchAll(DATABASE_COMMAND))
    methodCalls.push({ method, empty: undefined, name: undefined });
  for (const { method, empty, name } of methodCalls) {
    const [, effect, unfilteredEffect] = METHOD_EFFECTS.find(([names]) => names.has(method)) ?? [];
    if (effect)
      reportOnConnection(invocation, connection, (empty && unfilteredEffect) || effect, name === "db" ? [] : [name]);
    else if (!HARMLESS_METHODS.has(method) && !/^(?:ping|listDatabases|(?:run|admin)Command)$/.test(method))
      unknownMethods.add(method);
  }
  if (/\$out\b/.test(script.text)) reportOnConnection(invocation, connection, replacesRows);
  if (/\$merge\b/.test(script.text)) reportOnConnection(invocation, connection, changesAllRows);
  if (/\]\s*\(/.test(code)) unknownMethods.add("[]");
  if (!script.known && !script.isPlainToken) invocation.recordUnknown("databases:unknown.parts");
  for (const statement of unknownMethods) invocation.recordUnknown("databases:unknown.statement", { statement });
  if (unknownMethods.size > 0) reportOnConnection(invocation, connection, runsUnseen);
  else if (!methodCalls.some(({ method }) => METHOD_EFFECTS.some(([names]) => names.has(method))))
    reportOnConnection(invocation, connection, queries);
}

function getServerHost(invocation: ProgramInvocation): ExecutionHost | undefined {
  const address = invocation.operands.find(
    ({ text, known }) => !/\.js$/.test(text) && (!known || /:|\w\/\w/.test(text)),
  );
  const serverAddress =
    invocation.getOptionValue("--host --uri") ??
    (/^mongo(?:sh)?$/.test(invocation.program) || address?.text.includes("://") ? address : undefined);
  return parseServerHost(serverAddress);
}

function analyseMongoShell(invocation: ProgramInvocation): void {
  const connection = { executionHost: getServerHost(invocation) };
  const files = [
    ...invocation.getOptionValues("--file"),
    ...invocation.operands.filter(({ text }) => text.endsWith(".js")),
  ];
  const { stdin } = invocation;
  const isInlineScript = stdin && (stdin.known || /\s/.test(stdin.text.trim()));
  const scripts = [...invocation.getOptionValues("--eval"), ...(isInlineScript ? [stdin] : [])];
  for (const file of stdin && !isInlineScript ? [...files, { ...stdin, known: true }] : files) {
    const text = invocation.getFileText(file);
    if (text !== undefined) scripts.push({ text, known: true });
    else {
      reportOnConnection(invocation, connection, runsUnseen, [file]);
      invocation.recordUnknown("databases:unknown.input", { source: file.text });
    }
  }
  for (const script of scripts) analyseMongoScript(invocation, connection, script);
  if (scripts.length + files.length === 0 && !stdin) reportOnConnection(invocation, connection, opensPrompt);
}

const createServerHandler = createConnectionHandlerFactory(getServerHost, (invocation) => {
  const names = ["--db", "--collection"].flatMap((option) => invocation.getOptionValue(option) ?? []);
  return names.length > 0 ? [joinValues(names, ".")] : [];
});
const CONNECTION_OPTIONS = `-h|--host= --port= --uri= -u|--username= -p|--password= --authenticationDatabase=
  --authenticationMechanism= --tls --ssl --tlsCAFile=use --tlsCertificateKeyFile=use --quiet`;
const SELECTION_OPTIONS = `${CONNECTION_OPTIONS} -d|--db= -c|--collection= -q|--query= -f|--fields= --type=`;

export const mongo: ProgramTable = {
  "mongosh mongo": {
    options: `${CONNECTION_OPTIONS} --eval= -f|--file= --norc --nodb --shell --json=? --apiVersion=`,
    effects: analyseMongoShell,
  },
  mongodump: {
    ...acceptAnyOptions(createServerHandler(dumps)),
    options: `${SELECTION_OPTIONS} -o|--out= --archive=?overwrite`,
    also: {
      "--out": (invocation) => {
        for (const directory of invocation.getOptionValues("--out"))
          if (directory.text !== "-") invocation.overwrite(directory, undefined, { wording: "copiesTo" });
      },
    },
  },
  mongoexport: {
    ...acceptAnyOptions(createServerHandler(dumps)),
    options: `${SELECTION_OPTIONS} -o|--out=overwrite`,
  },
  "mongorestore mongoimport": {
    ...acceptAnyOptions(createServerHandler(addsData)),
    options: `${SELECTION_OPTIONS} --file=read --archive=?use --drop --dryRun --mode=`,
    dryRun: "--dryRun",
    dryRunEffects: mayReadRemote,
    when: {
      "--drop": createServerHandler({ ...restores, kinds: ["overwrite", "deletion"] }),
      "--mode": (invocation) =>
        createServerHandler(invocation.getOptionValue("--mode")?.text === "delete" ? deletesRows : addsData)(
          invocation,
        ),
    },
  },
  "mongostat mongotop": { ...acceptAnyOptions(createServerHandler(queries)), options: CONNECTION_OPTIONS },
};
