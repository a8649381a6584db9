import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Names the directory of the template. Test workers inherit it. */
export const DATABASE_TEMPLATE_VARIABLE = "PREFLIGHT_DATABASE_TEMPLATE";

function listDatabaseFiles(directory: string): string[] {
  return readdirSync(directory).filter((name) => /\.sqlite(?:-wal)?$/.test(name));
}

export function copyDatabases(sourceDirectory: string, targetDirectory: string): void {
  for (const name of listDatabaseFiles(sourceDirectory))
    copyFileSync(join(sourceDirectory, name), join(targetDirectory, name));
}

/** Gives a new `codexHome` the template's empty databases, if there is one. Creating them is a quarter of a short run. */
export function seedDatabases(codexHome: string): void {
  const templateDirectory = process.env[DATABASE_TEMPLATE_VARIABLE];
  if (templateDirectory && existsSync(codexHome) && listDatabaseFiles(codexHome).length === 0)
    copyDatabases(templateDirectory, codexHome);
}
