import { closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { packageRoot } from "./package-root.ts";

/** A cache holds only the functions that have run, so each of the first few runs adds its own. */
const CACHE_UPDATE_RUN_COUNT = 4;
const CACHE_SAVE_DELAY_MS = 30_000;
const BUNDLE_DIRECTORY = join(packageRoot, "dist");

const comparisonBuffer = Buffer.allocUnsafe(64 << 10);
const loadedFiles = new Map<string, unknown>();
const pendingCacheWrites: (() => void)[] = [];

/**
 * V8 doesn't check its data, and crashes if it is damaged. So the file holds two copies, which are compared: loading
 * `node:zlib` or `node:crypto` for a checksum takes several times as long.
 */
function readVerifiedCopy(descriptor: number): Buffer | undefined {
  const copy = Buffer.allocUnsafe(fstatSync(descriptor).size >> 1);
  if (readSync(descriptor, copy) !== copy.length) return undefined;
  for (let offset = 0; offset < copy.length; offset += comparisonBuffer.length) {
    const secondCopy = comparisonBuffer.subarray(0, readSync(descriptor, comparisonBuffer));
    if (!secondCopy.equals(copy.subarray(offset, offset + comparisonBuffer.length))) return undefined;
  }
  return copy;
}

/** Each copy is V8's data, the `sourceVersion` that it was compiled from, and one byte that counts the runs. */
function readCache(path: string, sourceVersion: Buffer): { cachedData: Buffer; runCount: number } | undefined {
  try {
    const descriptor = openSync(path, "r");
    const copy = readVerifiedCopy(descriptor);
    closeSync(descriptor);
    const dataEnd = -sourceVersion.length - 1;
    if (!copy?.subarray(dataEnd, -1).equals(sourceVersion)) return undefined;
    return { cachedData: copy.subarray(0, dataEnd), runCount: copy.at(-1) as number };
  } catch {
    return undefined;
  }
}

function writeCache(path: string, script: Script, runCount: number, sourceVersion: Buffer): void {
  try {
    const temporaryPath = `${path}.${process.pid}.cache`;
    // Fails before the costly part where the directory is read-only.
    writeFileSync(temporaryPath, "");
    const copy = [script.createCachedData(), sourceVersion, Buffer.of(runCount)];
    writeFileSync(temporaryPath, Buffer.concat([...copy, ...copy]));
    renameSync(temporaryPath, path);
  } catch {
    // A read-only install only starts more slowly.
  }
}

function scheduleCacheWrite(write: () => void): void {
  if (pendingCacheWrites.push(write) > 1) return;
  const writeCaches = (): void => {
    for (const pendingWrite of pendingCacheWrites) pendingWrite();
  };
  process.once("exit", writeCaches);
  // A long run may well end by a signal.
  setTimeout(writeCaches, CACHE_SAVE_DELAY_MS).unref();
}

function compileFile(filename: string, bundleName: string): Script {
  // Bundles share chunks but not caches: what a long `explain` adds to one would slow every `hook`.
  const cachePath = `${filename}.${bundleName}.${process.versions.v8}-${process.arch}.cache`;
  // V8 compares only the source's length.
  const { size, mtimeMs, ctimeMs } = statSync(filename);
  const sourceVersion = Buffer.from(`[${size} ${mtimeMs} ${ctimeMs}]`);
  const cache = readCache(cachePath, sourceVersion);
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(filename, "latin1")}\n})`;
  const script = new Script(source, { filename, cachedData: cache?.cachedData });
  const runCount = script.cachedDataRejected ? 0 : (cache?.runCount ?? 0);
  if (runCount < CACHE_UPDATE_RUN_COUNT)
    scheduleCacheWrite(() => writeCache(cachePath, script, runCount + 1, sourceVersion));
  return script;
}

function loadFile(filename: string, bundleName: string): unknown {
  return loadedFiles.getOrInsertComputed(filename, () => {
    const module = { exports: {} };
    const requireModule = (id: string): unknown =>
      id.startsWith(".") ? loadFile(join(filename, "..", id), bundleName) : require(id);
    compileFile(filename, bundleName).runInThisContext()(module, requireModule, filename, BUNDLE_DIRECTORY);
    return module.exports;
  });
}

/**
 * Loads dist/NAME.cjs and its chunks, which are ASCII, each through a V8 code cache. Node's own compile cache starts
 * twice as slowly. The caller must itself be a CommonJS file in dist, as the bundle gets its `require`.
 */
export function loadBundle<Exports>(name: string): Exports {
  return loadFile(join(BUNDLE_DIRECTORY, `${name}.cjs`), name) as Exports;
}
