// Classifies a call to a library that no table lists by the words of its qualified name.

import type { AbstractValue } from "./abstract-value.ts";

/** Libraries whose `drop` and `delete` change data in memory only. */
const IN_MEMORY_LIBRARY =
  /^(?:pandas|polars|numpy|torch|scipy|sklearn|matplotlib|bs4|lxml|openpyxl|docx|pptx|PIL|fitz|pymupdf|pypdf|cv2|networkx|tkinter|fakeredis|mongomock|ioredis-mock|cheerio|lodash|jsdom|yaml|google\.protobuf|immutable|@tanstack|selenium|Array|Hash)\b/;
const SERVICE_LIBRARY =
  /mongo|redis|boto|aws-sdk|google|azure|firebase|supabase|prisma|sequelize|knex|typeorm|sqlalchemy|\.objects\.|elastic|opensearch|kubernetes|docker|stripe|github|gitlab|octokit|pinecone|chroma|qdrant|weaviate|milvus|minio|pulumi|terraform|kafka|pika|amqp|celery|bullmq|cassandra|neo4j|influx|clickhouse|snowflake|algolia|meili|heroku|digitalocean|hcloud|linode|cloudflare|vercel|netlify|twilio|slack|huggingface|peewee|drizzle|mikro-orm|tortoise|shopify|auth0|okta|clerk|jira|notion|airtable|hvac|openstack|libvirt|ldap|wandb|mlflow|psycopg|mysql|s3fs|gcsfs|ftp|imap|dropbox|fsspec|keyring|keytar|gspread|discord|salesforce|hubspot|zendesk|contentful|sanity|datadog|sentry|pagerduty|grafana|jenkins|consul|etcd|couch|proxmox|vmomi|databricks|keycloak|kysely|pocketbase|appwrite|typesense|memcache|nats\b|sendgrid|mailchimp/i;
/** Names by which a script commonly refers to its own client of a data store. */
const DATA_STORE_NAME = /(?:^|[./_-])(?:db|database|models?|session|collection|bucket|postgres|pg|s3)(?:[./_([-]|$)/i;
/** The package or the constructor is named like a client. */
const CLIENT_NAME = /^[^.]*[-_/](?:sdk|api|client)\b|(?:client|api|sdk|service|admin|connect(?:ion)?)\(\)/i;
/** Servers, mocks and test clients, whose methods are named after HTTP verbs but send nothing to another machine. */
const IN_PROCESS_HTTP =
  /test_?client|mock|^(?:supertest|django\.test|fastapi|flask\w*|ninja|responses|respx|msw|nock|httpretty)\b/i;
/** A destructive verb with an object that exists only in a service. */
const SERVICE_OPERATION =
  /^(?:delete|destroy|drop|purge|terminate|truncate)_(?:many|all|bucket|repo|release|table|collection|instance|cluster|stack|topic|queue|volume|snapshot|namespace|droplet|server|schema|user|account|project|branch|object|record|zone|index|deployment|database|dataset|secret|channel|message)/;
/** Verbs that destroy only in certain libraries. */
const LIBRARY_OPERATION =
  /docker.*\.(?:prune\w*|remove)$|^pm2\.delete$|^alembic\.op\.drop_|gspread.*\.(?:batch_)?clear$|(?:knex|blob).*\.del$|redis.*\.unlink$|bullmq.*\.(?:obliterate|drain)$/;
const DESTRUCTIVE_VERB =
  /^(?:delete|destroy|drop|purge|truncate|terminate|wipe|flush_?(?:all|db)|rm_?(?:tree|dir|rf)|rimraf)/;
/** On a client of a service, these also destroy, wherever they are in the method's name. */
const REMOVAL_VERB =
  /(?:^|_)(?:delete|deletion|del|destroy|purge|terminate|remove|rm|rmd|revoke|deregister|expunge|erase|(?:clear|empty)_(?:all|table|index|objects|bucket|trash|working_dir))(?:_|$)/;
/** Methods that read, or that change only the client object. */
const LOCAL_METHOD =
  /^(?:get|list|describe|is|has|can|on|wait|download|create|make)_|listener|handler|header|cookie|interceptor/;
/** Operations that interrupt a service, change who may access it or replace its state. */
const DISRUPTIVE_VERB =
  /^(?:(?:begin|admin|batch)_)?(?:(?:stop|disable|deactivate|suspend|reboot|restart|cancel|rotate|detach|disassociate|reset|restore|rollback|modify|authorize|transfer|archive)_(?!consum|loop|poll|transaction|warning)|\w+_(?:archive|kick)$|(?:deallocate|power_off|shutdown_instance|make_public|ban|kick)$|(?:put|set|attach|update|add)_\w*(?:acl|policy|permission|password|collaborator|protection)|(?:patch|replace)_namespaced|change_resource_record|update_(?:function|service|stack|secret)|put_secret)/;

export function isInProcessHttp(name: string): boolean {
  return IN_PROCESS_HTTP.test(name);
}

export function toSnakeCase(method: string): string {
  return method.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
}

/** Whether `value` derives from an object that was constructed with a credential or a URL. */
function isConnected(value: AbstractValue | undefined): boolean {
  return value !== undefined && (value.isConnected === true || isConnected(value.owner));
}

function isRemoteClient(name: string, callee: AbstractValue): boolean {
  const path = name.slice(0, Math.max(name.lastIndexOf("."), 0));
  return !isInProcessHttp(path) && (SERVICE_LIBRARY.test(path) || CLIENT_NAME.test(path) || isConnected(callee));
}

/** Whether the name alone suggests destruction. In a script, that is evidence only with the script's own name. */
export function isDestructiveMethod(qualifiedName: string): boolean {
  const method = toSnakeCase(qualifiedName.split(".").at(-1) ?? "");
  return (
    (DESTRUCTIVE_VERB.test(method) || (isRemoval(method) && !method.includes("remove"))) &&
    !IN_MEMORY_LIBRARY.test(qualifiedName) &&
    !/^(?:pure|Map)\b/.test(qualifiedName)
  );
}

function isRemoval(method: string): boolean {
  return REMOVAL_VERB.test(method) && !LOCAL_METHOD.test(method);
}

/** What a call to `name` probably does. In a script, a verb is evidence only on a client of a service. */
export function classifyMethod(
  name: string,
  method: string,
  callee: AbstractValue,
  isScript = false,
): "deletion" | "disruption" | undefined {
  if (IN_MEMORY_LIBRARY.test(name)) return undefined;
  const words = toSnakeCase(method);
  const isRemote = isRemoteClient(name, callee);
  const isDataStore = name.includes(".") && (DATA_STORE_NAME.test(name) || SERVICE_OPERATION.test(words));
  if (LIBRARY_OPERATION.test(name)) return "deletion";
  if (DESTRUCTIVE_VERB.test(words) && (!isScript || isRemote || isDataStore)) return "deletion";
  // SQLAlchemy's `scoped_session.remove` only closes the session, and the result of a listing is a local list.
  if (!isRemote || /(?:session\(\)|\.(?:list|describe)_\w+\(\).*)\.remove$/.test(name)) return undefined;
  if (isRemoval(words)) return "deletion";
  return DISRUPTIVE_VERB.test(words) && !LOCAL_METHOD.test(words) ? "disruption" : undefined;
}
