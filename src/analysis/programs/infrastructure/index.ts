import type { ProgramTable } from "../../spec/spec.ts";
import { amazon } from "./clouds/aws.ts";
import { azure } from "./clouds/azure.ts";
import { google } from "./clouds/google.ts";
import { otherClouds } from "./clouds/others.ts";
import { containers } from "./containers/docker.ts";
import { machines } from "./containers/machines.ts";
import { mongo } from "./databases/mongo.ts";
import { postgres } from "./databases/postgres.ts";
import { queues } from "./databases/queues.ts";
import { redisClients } from "./databases/redis.ts";
import { sqlClients } from "./databases/sql-clients.ts";
import { kubernetesPackaging } from "./kubernetes/helm.ts";
import { kubernetesClients } from "./kubernetes/kubectl.ts";
import { ansible } from "./provisioning/ansible.ts";
import { stacks } from "./provisioning/stacks.ts";
import { terraform } from "./provisioning/terraform.ts";
import { secretStores } from "./secret-stores.ts";

/**
 * The rule tables of container, cluster, cloud and database clients. For each invocation:
 * 1. The spec selects the subcommand. Cloud CLIs are classified by their verb instead (`clouds/verbs.ts`).
 * 2. Options and environment variables determine the `ExecutionHost` that the client addresses.
 * 3. The effect is reported on that host, while the client's own file accesses stay local.
 * 4. Embedded shell commands and SQL are analysed with that host as their execution host.
 */
export const infrastructure: readonly (() => ProgramTable)[] = [
  () => containers,
  () => machines,
  () => kubernetesClients,
  () => kubernetesPackaging,
  () => terraform,
  () => stacks,
  () => ansible,
  () => secretStores,
  () => amazon,
  () => google,
  () => azure,
  () => otherClouds,
  () => postgres,
  () => sqlClients,
  () => redisClients,
  () => mongo,
  () => queues,
];
