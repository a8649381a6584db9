import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import codexManifest from "@openai/codex/package.json" with { type: "json" };

const OUTPUT_PATH = "src/codex/generated/protocol.d.ts";

/** Rewrites a module for one shared scope. A top-level type whose name `v2` also defines gets the prefix `Core`. */
function toDeclaration(path: string, source: string, modules: ReadonlyMap<string, string>): string {
  const importPaths = [...source.matchAll(/^import .* from "(.*)";$/gm)].map(([, specifier = ""]) =>
    join(dirname(path), specifier),
  );
  const collidingNames = new Set([path, ...importPaths].filter((name) => modules.has(join("v2", name))));
  return (
    source
      .replace(/^(import |\/\/ ).*\n/gm, "")
      .replace(/(?<!")\b[A-Z]\w*/g, (name) => (collidingNames.has(name) ? `Core${name}` : name))
      // The generator declares 64-bit integers as `bigint`, but `JSON.parse` returns numbers.
      .replace(/\bbigint\b/g, "number")
      .trim()
  );
}

/** Writes the pinned release's protocol types as one declaration file, unless that file is up to date. */
export async function generateProtocolTypes(): Promise<void> {
  const generatorDigest = createHash("sha256")
    .update(readFileSync(import.meta.filename))
    .digest("hex");
  const header = `// Generated from @openai/codex ${codexManifest.version} by generator ${generatorDigest}. Do not edit.\n`;
  if (existsSync(OUTPUT_PATH) && readFileSync(OUTPUT_PATH, "utf8").startsWith(header)) return;

  const { Release } = await import("../../src/patching/release.ts");
  const modules = Release.getPinned().generateTypeModules();
  const declarations = [...modules].map(([path, source]) => toDeclaration(path, source, modules));
  mkdirSync(dirname(OUTPUT_PATH), { recursive: true });
  writeFileSync(OUTPUT_PATH, `${header}${declarations.join("\n")}\n`);
}

if (import.meta.main) await generateProtocolTypes();
