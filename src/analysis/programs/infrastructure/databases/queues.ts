import { changesLocal, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import { stopsService } from "../../system/services.ts";
import { changesAccess } from "../effects.ts";
import { parseServerHost } from "../execution-host.ts";
import { createConnectionHandlerFactory } from "./connection.ts";
import {
  addsData,
  changesGrants,
  changesSchema,
  changesServer,
  deletesEntries,
  deletesMessages,
  dropsDatabase,
  dumps,
  maintains,
  queries,
} from "./effects.ts";

const createServerHandler = createConnectionHandlerFactory((invocation) => {
  const servers = invocation.getOptionValue("--server");
  return parseServerHost(servers && { ...servers, text: servers.text.split(",")[0] as string });
});

function defineNamedCommand(effect: Parameters<typeof createServerHandler>[0]): Spec {
  return { operands: ["name", "text"], effects: createServerHandler(effect) };
}

function analyseEtcdDelete(invocation: ProgramInvocation): void {
  const isBulkDeletion = invocation.hasOption("--prefix --from-key") || invocation.operands.length > 1;
  const deletesAllKeys = isBulkDeletion && /^\/?$|^\/registry\/?$/.test(invocation.operands[0]?.text ?? "");
  createServerHandler(deletesAllKeys ? dropsDatabase : { ...deletesEntries, risk: "high" })(invocation);
}

const KAFKA_OPTIONS = `--bootstrap-server|--broker-list|--zookeeper|--server= --topic=name --group=name --command-config=use
  --list --describe --create --alter --delete --delete-offsets --reset-offsets --execute --add --remove --from-beginning`;

function defineKafkaTool(effects: Spec["effects"], when?: Spec["when"]): Spec {
  return { options: KAFKA_OPTIONS, otherOptions: "value", effects, when };
}

const readsBroker = withWording(queries, "readsBroker");
const changesBrokerAccess = { ...changesAccess, kinds: changesGrants.kinds };
const writesBroker = withWording(addsData, "writesBroker");

const kafkaTools: Record<string, Spec> = {
  "kafka-topics": defineKafkaTool(createServerHandler(readsBroker), {
    "--create --alter": createServerHandler(withWording(changesSchema, "writesBroker")),
    "--delete": createServerHandler(deletesMessages),
  }),
  "kafka-consumer-groups": defineKafkaTool(createServerHandler(readsBroker), {
    "--execute": createServerHandler(changesServer),
    "--delete --delete-offsets": createServerHandler({ ...deletesEntries, risk: "high" }),
  }),
  "kafka-configs": defineKafkaTool(createServerHandler(readsBroker), { "--alter": createServerHandler(changesServer) }),
  "kafka-acls": defineKafkaTool(createServerHandler(readsBroker), {
    "--add --remove": createServerHandler(changesBrokerAccess),
  }),
  "kafka-delete-records": defineKafkaTool(createServerHandler(deletesMessages)),
  "kafka-console-consumer": defineKafkaTool(createServerHandler(readsBroker)),
  "kafka-console-producer": defineKafkaTool(createServerHandler(writesBroker)),
};

export const queues: ProgramTable = {
  ...Object.fromEntries(Object.entries(kafkaTools).map(([name, spec]) => [`${name} ${name}.sh`, spec])),
  "kcat kafkacat": {
    options: "-b|--server= -t=name -[PCLQeqJ]",
    otherOptions: "value",
    effects: (invocation) =>
      createServerHandler(
        invocation.hasOption("-P") || (invocation.stdin && !invocation.hasOption("-C -L")) ? writesBroker : readsBroker,
      )(invocation),
  },
  etcdctl: {
    options: `--endpoints|--server= --cacert=use --cert=use --key=use --user= -w|--write-out= --prefix --from-key --keys-only
      --print-value-only --prev-kv --limit= --rev= --lease= --cluster --data-dir=create`,
    commands: {
      "get watch version endpoint": defineNamedCommand(queries),
      put: defineNamedCommand(addsData),
      "del rm": { operands: "name", effects: analyseEtcdDelete },
      "defrag compaction alarm": createServerHandler(maintains),
      snapshot: {
        commands: {
          save: { operands: "overwrite", effects: createServerHandler(dumps) },
          status: queries,
          // It writes a new data directory, and refuses one that has content.
          restore: { operands: "use", effects: changesLocal },
        },
      },
      member: {
        commands: {
          list: createServerHandler(queries),
          "add remove update promote": createServerHandler(changesServer),
        },
      },
      "user role auth": {
        commands: { "list get status": createServerHandler(queries), "*": createServerHandler(changesGrants) },
      },
    },
  },
  rabbitmqctl: {
    options: "-n|--node|--server= -p|--vhost= -q|--quiet -s|--silent -t|--timeout= --formatter= --if-empty --if-unused",
    commands: {
      [`status cluster_status ping report version list_queues list_exchanges list_bindings list_connections list_channels
        list_consumers list_users list_vhosts list_permissions list_policies`]: createServerHandler(readsBroker),
      "purge_queue delete_queue delete_vhost": defineNamedCommand(deletesMessages),
      "reset force_reset": createServerHandler(withWording(dropsDatabase, "deletesStoredData")),
      change_password: defineNamedCommand(withWording(changesBrokerAccess, "changesUserPassword")),
      "add_user delete_user set_user_tags set_permissions clear_permissions": defineNamedCommand(changesBrokerAccess),
      "add_vhost set_policy clear_policy start_app": defineNamedCommand(withWording(maintains, "changesService")),
      "stop stop_app shutdown": createServerHandler(stopsService),
    },
  },
};
