import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../platform/package-root.ts";
import type { Release } from "./release.ts";
import { applySeries } from "./series.ts";

/** Links the package `name`, as resolved from `sourceDirectory`, into `outputDirectory`. */
function linkDependency(name: string, sourceDirectory: string, outputDirectory: string): void {
  const directories = createRequire(join(sourceDirectory, "package.json")).resolve.paths(name) ?? [];
  const source = directories.map((directory) => join(directory, name)).find((directory) => existsSync(directory));
  const link = join(outputDirectory, "node_modules", name);
  if (!source || existsSync(link)) return;
  mkdirSync(join(link, ".."), { recursive: true });
  symlinkSync(source, link, "junction");
}

/** Combines this build of the gate with `release` in `outputDirectory`, and returns the executable's path. */
export function buildRelease(release: Release, patchDirectory: string, outputDirectory: string): string {
  // A code cache is of no use to a copy, and a running command may rename it.
  const shouldCopy = (path: string): boolean => path !== join(packageRoot, "dist", "codex") && !path.endsWith(".cache");
  for (const part of ["dist", "locales", "package.json"])
    cpSync(join(packageRoot, part), join(outputDirectory, part), { recursive: true, filter: shouldCopy });
  applySeries(patchDirectory, release.directory, join(outputDirectory, "dist", "codex"));
  for (const name of ["@pydantic/monty", "re2js"]) linkDependency(name, packageRoot, outputDirectory);
  linkDependency(`@openai/codex-${process.platform}-${process.arch}`, release.directory, outputDirectory);
  return join(outputDirectory, "dist", "codex", "bin", "codex.js");
}
