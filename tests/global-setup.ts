import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { STOCK } from "../bench/executables.ts";
import { createDatabaseTemplate } from "../harness/database-template.ts";

/** Returns the teardown. */
export default async function setUpTests(): Promise<() => void> {
  const directory = mkdtempDisposableSync(join(tmpdir(), "preflight-databases-"));
  await createDatabaseTemplate(STOCK, directory.path);
  return directory.remove;
}
