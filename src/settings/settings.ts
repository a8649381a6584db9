import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { readToml } from "../platform/toml-file.ts";
import type { StoredSettings } from "./schema.ts";
import { validateSettings } from "./schema.ts";

const DEFAULT_SETTINGS = { predicate_ttl_seconds: 3600, probes: true, predicates: true, snapshots: true };

export type Settings = StoredSettings & typeof DEFAULT_SETTINGS;

/** The bundles load the schema on the first call: see scripts/build/deferred-imports.ts. */
const loadValidator = () => validateSettings;

export function getCodexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}

/** Reads preflight.toml, which is optional. */
export function loadSettings(home: string = getCodexHome()): Settings {
  const path = join(home, "preflight.toml");
  const table = readToml(path);
  return { ...DEFAULT_SETTINGS, ...(Object.keys(table).length > 0 && loadValidator()(table, path)) };
}
