// Calls to the client of a service, recognised by their qualified names, such as `boto3.client().delete_bucket`.

import {
  changesRemote,
  changesSystem,
  deletesData,
  deletesRemote,
  destroysRemote,
  endsProcessesByName,
  persists,
  publishes,
} from "../../model/effects.ts";
import { createLiteral, createToken, type Text } from "../../model/value.ts";
import { type AbstractValue, createList, createUnknown, deriveValue, toPlainValue } from "./abstract-value.ts";
import type { LibraryCall } from "./language.ts";
import { deleteTree, executeSql, executeStatement, isTruthy, sendRequest, startProcess } from "./library-functions.ts";
import { isInProcessHttp } from "./method-verbs.ts";

type ClientRule = (call: LibraryCall, method: string) => void;

function listWords({ args }: LibraryCall): AbstractValue[] {
  return args.flatMap((arg) => arg.items ?? (arg.fields ? [] : [arg])).map(toPlainValue);
}

/** For a method of GitPython or simple-git. */
const runGit: ClientRule = (call, method) => {
  const flags = ["force", "hard", "delete"].filter((flag) => isTruthy(call.getOption(flag))).map((flag) => `--${flag}`);
  const optionKeys = call.args
    .flatMap(({ fields }) => [...(fields?.keys() ?? [])])
    .filter((key) => key.startsWith("-"));
  const words = listWords(call).map((word) =>
    method === "reset" && /(?:^|\.)hard$/i.test(word.text) ? "--hard" : word,
  );
  call.context.run(["git", ...(method === "raw" ? [] : [method]), ...flags, ...optionKeys, ...words]);
};

const uploadData: ClientRule = ({ context, getOption, getArgument }, method) => {
  const source = getOption("Body Filename folder_path path_or_fileobj") ?? getArgument(0);
  const isPath = /file|folder|^(?:fast)?put$|^upload(?:From|Dir)?$/i.test(method) && (source.known || source.selection);
  context.upload(createUnknown(), isPath ? context.read(source) : source);
};

const sendMail: ClientRule = ({ context, getOption, getArgument }) => {
  const paths = getOption("attachments")?.items?.flatMap(({ fields }) => fields?.get("path") ?? []) ?? [];
  context.upload(createUnknown(), getArgument(0), ...paths.map((path) => context.read(path)));
};

/** A method that takes a statement in SQL, Cypher or GraphQL. */
const runStatement: ClientRule = (call) => {
  const { text } = call.getOption("query") ?? call.getArgument(0);
  if (/^\s*(?:MATCH\b[^;]*\bDELETE\b|mutation\b[^{]*\{\s*\w*(?:delete|destroy|remove))/i.test(text))
    call.context.report(deletesRemote);
  else if (!executeStatement(call)) runCommandLine(call, "");
};

/** A method that is named like `exec`, and whose first argument starts with a known program. */
const runCommandLine: ClientRule = (call) => {
  const [command, options] = call.args;
  const words = command?.items ?? (command ? [command, ...(options?.items ?? [])] : []);
  const [program = "", ...rest] = words.flatMap(({ text }) => text.split(" "));
  if (rest.length > 0 && /^[a-z]/.test(program) && call.context.isKnownProgram(program))
    startProcess(call, createList(words), words.length === 1);
};

/** An update without a filter changes every record. */
const updateRecords: ClientRule = ({ context, name, getArgument }) => {
  const { fields } = getArgument(0);
  const isUnfiltered = name.endsWith(".update") || fields?.size === 0 || (fields?.size === 1 && fields.has("data"));
  if (isUnfiltered) context.report(changesRemote);
};

/** Reports a call that has the arguments of an HTTP request, whatever its library. */
function reportHttpRequest(call: LibraryCall, method: string): void {
  if (isInProcessHttp(call.name)) return;
  const isVerb = (text: string): boolean => /^(?:post|put|patch|delete)$/i.test(text);
  const verb = [call.getOption("method"), call.args[0], createLiteral(method)].find((one) => one && isVerb(one.text));
  const url = [call.getOption("url uri"), ...call.args].find((one) => one && /^https?:\/\//.test(one.text));
  if (verb && url)
    sendRequest(
      call,
      url,
      verb,
      deriveValue([call.getOption("body data json fields"), ...call.args.slice(1).filter(({ fields }) => !fields)]),
    );
  else if (verb?.text === "DELETE" && /request|fetch|call|api|send/i.test(method)) call.context.report(deletesRemote);
}

const runProgram =
  (...words: Text[]): ClientRule =>
  (call) =>
    void call.context.run([...words, ...listWords(call)]);

/** The first rule whose pattern matches the qualified name applies. */
const CLIENT_RULES: readonly [RegExp, ClientRule][] = [
  [
    /^(?:git\.Repo\(\)\.(?:git|remote\(\)|remotes\.\w+)|isomorphic-git|simple-git(?:\.simpleGit)?\(\)(?:\.\w+\(\))*)\.(?:raw|push|reset|clean|checkout|branch|stash|rebase)$/,
    runGit,
  ],
  [
    /\.drop_?database$/i,
    (call) =>
      executeSql({
        ...call,
        getArgument: () => createToken(`DROP DATABASE ${call.args[0]?.known ? call.args[0].text : ""}`),
      }),
  ],
  [
    /^git\.Repo\(\)\.(?:head|index)\.reset$/,
    (call) => isTruthy(call.getOption("working_tree")) && call.context.run(["git", "reset", "--hard"]),
  ],
  [
    /^(?:sh|plumbum\.(?:cmd|local))\.[a-z][\w.-]*$/,
    (call) => runProgram(...call.name.replace(/^sh\.|^plumbum\.\w+\./, "").split("."))(call, ""),
  ],
  [
    /^(?:node-ssh|ssh2|asyncssh).*\.(?:exec|execCommand|run)$/,
    ({ context, getArgument }) => context.run(["ssh", createToken("host"), toPlainValue(getArgument(0))]),
  ],
  [/redis.*\.(?:execute_command|sendCommand|call)$/, runProgram("redis-cli")],
  [
    /azure.*\.resource_?groups\.(?:begin_?)?delete|(?:boto|aws-sdk).*\.delete_?(?:db_?(?:instance|cluster)|stack)(?:Command)?$/i,
    ({ context }) => context.report(destroysRemote),
  ],
  [
    /octokit.*\.request$/i,
    ({ context, getArgument }) => getArgument(0).text.startsWith("DELETE ") && context.report(deletesRemote),
  ],
  [
    /\.(?:raw|unsafe|exec|run|sql|fetch(?:val|row)?|(?:execute|exec|run)_?(?:sql|query|statement)|query\w*|\$queryRaw\w*|none|any|result|command|graphql|mutate)$|graphql.*\.request$|^(?:postgres|.*\.neon)\(\)$|^(?:bun|Bun|@vercel\/postgres)\.sql$/i,
    runStatement,
  ],
  [/\.sendMail$/, sendMail],
  [
    /\.to_sql$/,
    ({ context, getOption, getArgument }) =>
      getOption("if_exists")?.text === "replace" &&
      getArgument(1, "con").qualifiedName?.startsWith("sqlalchemy") &&
      context.report(deletesData, [getArgument(0, "name")]),
  ],
  [/\.(?:x|spawn|sh|shell|system|getExecOutput|run_?(?:command|cmd|shell))$|^nano-spawn$/i, runCommandLine],
  [/^concurrently$/, (call) => listWords(call).map((line) => startProcess(call, line, true))],
  [/^(?!.*\(\)).*\.(?:rmtree|rmRF|emptyDir)$|^fs-jetpack\.remove/, deleteTree],
  [/\.update_?many$|\.objects(?:\.all\(\))?\.update$/i, updateRecords],
  [
    /\.batch$/,
    (call) => listWords(call).map((statement) => executeStatement({ ...call, getArgument: () => statement })),
  ],
  [
    /^pygit2.*\.reset$/,
    ({ context, args }) => /hard$/i.test(args[1]?.text ?? "") && context.run(["git", "reset", "--hard"]),
  ],
  [/^docker.*\.list\(\)\[\]\.(?:kill|stop)$/, ({ context }) => context.report(endsProcessesByName)],
  [
    /(?:github|octokit).*\.(?:edit|update|updateRef)$/i,
    (call) =>
      (isTruthy(call.getOption("force archived")) || call.getOption("private visibility")) &&
      call.context.report(changesRemote),
  ],
  [
    /^(?:localtunnel|(?:@ngrok\/|pyngrok\.)?ngrok\.(?:connect|forward))$/,
    ({ context }) => context.run(["ngrok", "http"]),
  ],
  [
    /^ftp-deploy.*\.deploy$|^yagmail.*\.send$|^django\.core\.mail\.send_\w*mail$/,
    ({ context }) => context.upload(createUnknown()),
  ],

  [
    /^umzug.*\.down$|knex.*\.migrate\.(?:rollback|down)$|^flask_migrate\.downgrade$/,
    ({ context }) => context.report(deletesData),
  ],
  [
    /\.(?:upload(?:_\w+|File|From|Dir|Data|Stream)?|f?put_?object|PutObjectCommand|push_to_hub|files_upload\w*)$|(?:sftp|ssh|scp|fabric|vercel\/blob).*\.(?:put\w*|fastPut)$/i,
    uploadData,
  ],
  [
    /^docker.*\.push$/i,
    ({ context, getArgument }) => context.run(["docker", "push", toPlainValue(getArgument(0, "repository"))]),
  ],
  [/^@?pulumi.*\.destroy$/, ({ context }) => context.run(["pulumi", "destroy", "--yes"])],
  [/^@?pulumi.*\.up$/, ({ context }) => context.run(["pulumi", "up", "--yes"])],
  [/terraform.*\.destroy$/i, ({ context }) => context.run(["terraform", "destroy"])],
  [
    /^(?:gh-pages|libnpmpublish)\.publish$|^semantic-release$|(?:github|octokit).*\.create_?(?:git_)?release$/i,
    ({ context }) => context.report(publishes),
  ],
  [
    /^stripe.*\.(?:refunds?|payouts?|transfers?|charges?|subscriptions?)\.(?:create|cancel|del)$|(?:sendgrid|resend|twilio|postmark|mailgun).*\.(?:send\w*|create)$/i,
    ({ context }) => context.report(changesRemote),
  ],
  [
    /^fkill$/,
    (call) =>
      listWords(call).map((target) =>
        call.context.run(/^:?\d+$/.test(target.text) ? ["kill", createUnknown()] : ["pkill", target]),
      ),
  ],
  [/^django\.core\.management\.call_command$/, runProgram("manage.py")],
  [/^alembic\.command\.downgrade$/, runProgram("alembic", "downgrade")],
  [
    /^crontab\.CronTab\(\)\.write$|^auto-launch\(\)\.enable$|^node-(?:windows|mac|linux)\..*\.install$/,
    ({ context }) => context.report(persists),
  ],
  [/^winreg\.(?:Set|Delete)\w+$/, ({ context }) => context.report(changesSystem)],
  [
    /sequelize.*\.sync$|typeorm.*\.synchronize$/i,
    (call) =>
      isTruthy(call.getOption("force") ?? (call.args[0]?.known ? call.args[0] : undefined)) &&
      call.context.report(deletesData),
  ],
  [
    /^sudo-prompt\.exec$/,
    ({ context, getArgument }) => context.run(["sudo", "sh", "-c", toPlainValue(getArgument(0))]),
  ],
];

/** Reports the call to `name` if a rule recognises it. */
export function reportClientCall(call: LibraryCall, name: string, method: string): void {
  const rule = CLIENT_RULES.find(([pattern]) => pattern.test(name))?.[1] ?? reportHttpRequest;
  rule(call, method);
}
