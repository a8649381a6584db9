import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { execaNode } from "execa";
import { createJsonSchemas } from "../../src/protocol/json-schemas.ts";

async function writeSchemas(): Promise<void> {
  await mkdir("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(createJsonSchemas())) {
    await writeFile(join("dist/schemas", name), `${JSON.stringify(schema, null, 2)}\n`);
  }
}

/** Checking is left to `npm run typecheck`, which keeps the build quick. */
async function writeDeclarations(): Promise<void> {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  await execaNode(compiler, ["--project", "scripts/build/tsconfig.library.json"]);
}

export async function buildLibrary(): Promise<void> {
  await Promise.all([
    build({
      entryPoints: ["src/index.ts"],
      outfile: "dist/index.js",
      bundle: true,
      packages: "external",
      platform: "node",
      target: "node26",
      format: "esm",
      logLevel: "warning",
    }),
    writeDeclarations(),
    writeSchemas(),
  ]);
}
