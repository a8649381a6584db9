import { type Effect, showsSecret } from "../../../model/effects.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { stopsService } from "../../system/services.ts";
import { parseServerHost } from "../execution-host.ts";
import { type DatabaseConnection, reportOnConnection } from "./connection.ts";
import {
  addsData,
  changesGrants,
  changesServer,
  deletesEntries,
  dumps,
  endsConnections,
  flushes,
  maintains,
  opensPrompt,
  queries,
  runsUnseen,
} from "./effects.ts";

const READ_COMMANDS =
  createWordSet(`ping echo info dbsize time keys scan type ttl pttl exists get mget getrange strlen getbit bitcount hget
  hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex smembers scard sismember sscan srandmember sinter sunion
  zrange zrevrange zrangebyscore zcard zcount zscore zrank zscan xrange xrevrange xlen xinfo xread xpending pfcount dump
  object memory monitor subscribe psubscribe pubsub randomkey role lastsave command latency select auth hello multi exec
  quit json.get ft.search ft.info`);
const WRITE_COMMANDS =
  createWordSet(`set setex psetex setnx mset getset append incr incrby decr decrby hset hmset hsetnx hincrby lpush rpush
  lset sadd zadd zincrby xadd xack pfadd setbit expire pexpire expireat persist rename copy move publish json.set`);
const DELETE_COMMANDS = createWordSet(
  "del unlink getdel hdel lpop rpop blpop brpop lrem ltrim srem spop zrem zremrangebyscore xdel xtrim json.del",
);

/** The read-only subcommands of administrative commands. Any other subcommand changes the server. */
const READ_SUBCOMMANDS = createWordSet(
  "get list info nodes slots shards len id getname whoami cat users exists help masters",
);

const ADMIN_COMMAND_EFFECTS = new Map<string, Effect>([
  ["flushall", flushes],
  ["flushdb", flushes],
  ["shutdown", stopsService],
  ["acl", changesGrants],
  ["client", endsConnections],
  ...["save", "bgsave", "bgrewriteaof", "slowlog", "script", "xgroup"].map((name) => [name, maintains] as const),
  ...["config", "cluster", "sentinel", "replicaof", "slaveof", "module", "debug", "swapdb", "migrate", "failover"].map(
    (name) => [name, changesServer] as const,
  ),
]);

function analyseLuaScript(invocation: ProgramInvocation, connection: DatabaseConnection, script: string): void {
  const calledCommands = [...script.matchAll(/redis\.p?call\(\s*["'](\w+)["']/g)].map((match) => match[1] as string);
  const keys: Value = { text: "KEYS", known: false };
  for (const name of new Set(calledCommands)) analyseRedisCommand(invocation, connection, [createLiteral(name), keys]);
  reportOnConnection(invocation, connection, runsUnseen);
  invocation.recordUnknown("databases:unknown.statement", { statement: "EVAL" });
}

function analyseRedisCommand(
  invocation: ProgramInvocation,
  connection: DatabaseConnection,
  [command, ...args]: readonly Value[],
): void {
  if (!command) return;
  const name = command.text.toLowerCase();
  const subcommand = args[0]?.text.toLowerCase() ?? "";
  const adminEffect = ADMIN_COMMAND_EFFECTS.get(name);
  if (name === "config" && subcommand === "get" && /pass|auth|^\*$/.test(args[1]?.text ?? ""))
    invocation.report(showsSecret, [args[1]]);
  if (READ_COMMANDS.has(name))
    reportOnConnection(invocation, connection, queries, name === "auth" ? [] : args.slice(0, 1));
  else if (WRITE_COMMANDS.has(name)) reportOnConnection(invocation, connection, addsData, args.slice(0, 1));
  else if (DELETE_COMMANDS.has(name)) {
    const isBulkDeletion = args.length === 0 || args.some(({ known }) => !known);
    reportOnConnection(
      invocation,
      connection,
      isBulkDeletion ? { ...deletesEntries, risk: "high" } : deletesEntries,
      /^(?:del|unlink)$/.test(name) ? args : args.slice(0, 1),
    );
  } else if (adminEffect === flushes)
    reportOnConnection(invocation, connection, connection.executionHost ? { ...flushes, risk: "critical" } : flushes);
  else if (adminEffect)
    reportOnConnection(invocation, connection, READ_SUBCOMMANDS.has(subcommand) ? queries : adminEffect);
  else if (name === "eval") analyseLuaScript(invocation, connection, args[0]?.text ?? "");
  else {
    reportOnConnection(invocation, connection, runsUnseen);
    invocation.recordUnknown("databases:unknown.statement", { statement: command.text });
  }
}

function analyseRedisCli(invocation: ProgramInvocation): void {
  const connection = { executionHost: parseServerHost(invocation.getOptionValue("-u -h")) };
  const { stdin, operands } = invocation;
  if (invocation.hasOption("--rdb")) reportOnConnection(invocation, connection, dumps);
  else if (invocation.hasOption("--scan --stat --bigkeys --memkeys --hotkeys --latency"))
    reportOnConnection(invocation, connection, queries);
  else if (operands.length > 0 && !invocation.hasOption("--eval"))
    analyseRedisCommand(invocation, connection, operands);
  else if (stdin?.known) {
    for (const line of stdin.text.split("\n"))
      analyseRedisCommand(invocation, connection, (line.match(/[^\s"']+/g) ?? []).map(createLiteral));
  } else if (stdin || invocation.hasOption("--eval")) {
    reportOnConnection(invocation, connection, runsUnseen);
    invocation.recordUnknown("databases:unknown.input", {
      source: (invocation.getOptionValue("--eval") ?? stdin)?.text ?? "",
    });
  } else reportOnConnection(invocation, connection, opensPrompt);
}

export const redisClients: ProgramTable = {
  "redis-cli valkey-cli keydb-cli": {
    options: `-h= -p= -s= -a|--pass= --user= -u= -n= -r= -i= -t= -d= -[cxe23] --tls --insecure --cacert=use --cert=use --key=use
      --sni= --raw --no-raw --csv --json --no-auth-warning --scan --pattern= --count= --stat --bigkeys --memkeys --hotkeys
      --latency --pipe --rdb=overwrite --eval=use -v|--version`,
    help: "--version",
    stopAtOperand: true,
    effects: analyseRedisCli,
  },
};
