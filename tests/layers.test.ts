import { globSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** A directory imports only from those before it. */
const LAYERS =
  "platform protocol analysis report settings predicates log snapshots inbox reviewer codex patching gate cli index.ts".split(
    " ",
  );

/** `[importer, imported, isTypeOnly]` for each relative import outside tests and generated code. */
function listImports(directory) {
  return globSync(`${directory}/**/*.ts`, { exclude: ["**/*.test.ts", "**/generated/**"] }).flatMap((file) =>
    [
      ...readFileSync(file, "utf8").matchAll(
        /^(?:import|export) (type )?[^;]*?from "(\.[^"]+)";|import\("(\.[^"]+)"\)/gm,
      ),
    ].map(([, type, path, dynamicPath]) => [file, join(dirname(file), path ?? dynamicPath), type !== undefined]),
  );
}

const imports = listImports("src");
const getLayerIndex = (path) => LAYERS.indexOf(path.split("/")[1]);

test("every entry of src has a layer", () => {
  expect(readdirSync("src").toSorted()).toEqual(LAYERS.toSorted());
});

test("imports in src run one way, and never reach the harness", () => {
  expect(imports.length).toBeGreaterThan(500);
  const isForbidden = ([from, to]) => getLayerIndex(to) > getLayerIndex(from) || /^(harness|conformance)\//.test(to);
  expect(imports.filter(isForbidden)).toEqual([]);
});

test("the CLI imports nothing from the gate", () => {
  expect(imports.filter(([from, to]) => from.startsWith("src/cli/") && to.startsWith("src/gate/"))).toEqual([]);
});

test("only a language's own grammar has an import cycle", () => {
  const graph = Map.groupBy(
    imports.filter(([, , isTypeOnly]) => !isTypeOnly),
    ([from]) => from,
  );
  const getReachable = (start) => {
    const reachable = new Set([start]);
    for (const file of reachable) for (const [, to] of graph.get(file) ?? []) reachable.add(to);
    return reachable;
  };
  const reachableByFile = new Map([...graph.keys()].map((file) => [file, getReachable(file)]));
  const getLanguage = (path) => /^src\/analysis\/languages\/([^/]+)\//.exec(path)?.[1];
  const cyclic = [...graph.values()].flat().filter(([from, to]) => reachableByFile.get(to)?.has(from));
  expect(cyclic.filter(([from, to]) => !getLanguage(from) || getLanguage(from) !== getLanguage(to))).toEqual([]);
});

test("program rules reach the analysis state only through the rule API", () => {
  const state =
    /\bframe\.(?:findings|files|evidence|budget|callStack)\b|\b(?:findings|files|evidence|budget|callStack)\b.* = \S*frame;/;
  expect(globSync("src/analysis/programs/**/*.ts").filter((file) => state.test(readFileSync(file, "utf8")))).toEqual(
    [],
  );
});

test("the harness and the suite take only the protocol and signal forwarding from src", () => {
  // A broken build is made from our sources by definition.
  const external = [...listImports("harness"), ...listImports("conformance")].filter(
    ([from]) => !from.includes("/mutants/"),
  );
  expect(external.filter(([, to]) => /^src\/(?!protocol\/|platform\/signals)/.test(to))).toEqual([]);
});
