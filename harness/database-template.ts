import { mkdirSync } from "node:fs";
import { AppServer } from "./drivers/app-server.ts";
import { copyDatabases, DATABASE_TEMPLATE_VARIABLE } from "./environment/databases.ts";
import { withTestEnvironment } from "./environment/test-environment.ts";

/**
 * Has `codex` create its empty databases, and keeps them in `directory` for the later runs of `app-server` and `exec`
 * in this process and its workers. The TUI still creates its own, so a first start stays tested.
 */
export function createDatabaseTemplate(codex: string, directory: string): Promise<void> {
  return withTestEnvironment({}, async (environment) => {
    await (await AppServer.start(environment, codex)).stop();
    mkdirSync(directory, { recursive: true });
    copyDatabases(environment.codexHome, directory);
    process.env[DATABASE_TEMPLATE_VARIABLE] = directory;
  });
}
