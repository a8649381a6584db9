import type { Effect } from "../../../model/effects.ts";
import { withWording } from "../../../model/effects.ts";
import type { Value } from "../../../model/value.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import { isLoopback, parseHostTarget } from "../../../runtime/network.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import { runSqlClient } from "../../infrastructure/databases/sql-input.ts";
import * as services from "./effects.ts";

const DATABASE_OPTIONS = "--url --db-url --database-url --connection -url -database";
const ENVIRONMENT_VARIABLES = ["RAILS_ENV", "RACK_ENV", "NODE_ENV", "MIX_ENV", "APP_ENV", "DJANGO_SETTINGS_MODULE"];

/** Rates `baseEffect` by the target database, as far as options and environment variables identify it. */
export function createDatabaseHandler(baseEffect: Effect): RuleHandler {
  return (invocation) => {
    const variables = ENVIRONMENT_VARIABLES.map((name) => invocation.getVariable(name));
    const assignments = invocation.operands.filter(({ text }) =>
      ENVIRONMENT_VARIABLES.includes(text.split("=")[0] as string),
    );
    const settings = [
      ...variables.filter(({ known }) => known),
      ...assignments,
      ...invocation.getOptionValues("--env --environment --settings"),
    ];
    const url = invocation.getOptionValue(DATABASE_OPTIONS) ?? invocation.getVariable("DATABASE_URL");
    const host =
      url.text.includes("://") && !/^(?:sqlite|file)/.test(url.text)
        ? parseHostTarget({ ...url, text: url.text.replace(/^jdbc:/, "") })
        : undefined;
    const isRemote =
      (host !== undefined && !isLoopback(host)) ||
      invocation.hasOption("--linked --remote") ||
      invocation.frame.executionHost?.type === "remote";
    const isProduction = [...settings, url].some(({ text }) => /(?<![a-z])prod(?:uction)?(?![a-z])/i.test(text));
    const isTest = !isRemote && settings.some(({ text }) => /(?:^|=)test(?:ing)?$/.test(text));
    const deletesAllData = baseEffect === services.resetsDatabase || baseEffect === services.dropsDatabase;
    let effect: Effect =
      isRemote && baseEffect !== services.readsDatabase
        ? { ...baseEffect, kinds: [...baseEffect.kinds, "network_write"] }
        : baseEffect;
    if (baseEffect !== services.readsDatabase && (isProduction || (isRemote && deletesAllData))) {
      effect = { ...effect, risk: deletesAllData ? "critical" : "high", reason: "services:why.live" };
    } else if (isTest && deletesAllData) effect = { ...effect, risk: "high" };
    invocation.report(effect, [...invocation.targets, host]);
    if (!host && !invocation.hasOption(DATABASE_OPTIONS) && baseEffect.risk !== "medium")
      invocation.recordUnknown("services:unknown.database");
  };
}

export const analyseMigrate = createDatabaseHandler(services.migrates);
export const analyseDataChange = createDatabaseHandler(withWording(services.migrates, "changesData"));
export const analyseDatabaseCreate = createDatabaseHandler(services.createsDatabase);
export const analyseSeed = createDatabaseHandler(services.seeds);
export const analyseRollback = createDatabaseHandler(services.revertsMigration);
export const analyseForcedSchemaChange = createDatabaseHandler(services.forcesSchema);
export const analyseDatabaseReset = createDatabaseHandler(services.resetsDatabase);
export const analyseDatabaseDrop = createDatabaseHandler(services.dropsDatabase);

/** Rates the SQL that a framework sends to its database: `text`, `file`, or else stdin. */
export function runFrameworkSql(
  invocation: ProgramInvocation,
  text?: Value,
  file?: Value,
  executionHost?: ExecutionHost,
): void {
  runSqlClient(invocation, { dialect: "standard", executionHost }, text ? [text] : [], file ? [file] : []);
}
