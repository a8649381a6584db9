import { stripTypeScriptTypes } from "node:module";
import { posix } from "node:path";
import { LruCache } from "../../../platform/lru-cache.ts";
import type { Language } from "../library/language.ts";
import { isStandardModule } from "../python/standard-modules.ts";
import { type CodeNode, CodeSyntaxError } from "../syntax-tree.ts";

export const DEPENDENCY_PATH = /\/(?:node_modules|site-packages|dist-packages)\//;

/** The project files that importing `name` from `importerPath` can load, in resolution order. */
export function listModuleCandidates(
  language: Language,
  name: string,
  importerPath: string,
  importRoots: readonly string[],
): string[] {
  const directory = posix.dirname(importerPath);
  if (language.name === "Python") {
    const level = /^\.*/.exec(name)?.[0].length ?? 0;
    if (level === 0 && isStandardModule(name.split(".", 1)[0] ?? "")) return [];
    return (level > 0 ? [posix.join(directory, "../".repeat(level - 1))] : importRoots).flatMap((root) => {
      const base = posix.join(root, name.slice(level).replaceAll(".", "/"));
      return [posix.join(base, "__init__.py"), ...(name.length > level ? [`${base}.py`] : [])];
    });
  }
  const base = posix.resolve(directory, name);
  if (!/^\.{0,2}\//.test(name) || name.endsWith(".json") || DEPENDENCY_PATH.test(base)) return [];
  if (/\.[cm]?[jt]s$/.test(base)) return [base, base.replace(/js$/, "ts")];
  return [".js", ".ts", "/index.js", "/index.ts"].map((suffix) => base + suffix);
}

const TYPESCRIPT_PATH = /\.[cm]?tsx?$/;

/** The text that is parsed. Its lines are those of the file. */
export function normaliseSource(path: string, text: string): string {
  const source = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return TYPESCRIPT_PATH.test(path) ? lowerTypeScript(source) : source;
}

const syntaxTrees = new LruCache<CodeNode>(48);

/** Cached, because each round of probes analyses the script again. */
export function parseScript(language: Language, path: string, source: string): CodeNode {
  const key = `${language.name}\0${path}\0${source}`;
  return syntaxTrees.get(key) ?? syntaxTrees.set(key, parseSource(language, path, source));
}

/** Rewrites enums and parameter properties, which Node cannot strip, on the same lines. */
function lowerTypeScript(source: string): string {
  const modifiers = /\b(?:(?:private|protected|public|readonly)\s+)+(\w+)/g;
  return source
    .replace(/\b(?:const +)?enum +(\w+) *\{([^{}]*)\}/g, (_match, name: string, body: string) => {
      const members = body
        .replace(/\/\/.*/g, "")
        .split(",")
        .map((member) => (member.includes("=") ? member.replace("=", ":") : member.replace(/\w+/, "$&: NaN")));
      return `const ${name} = {${members.join(",")}}`;
    })
    .replace(
      /\bconstructor *\(((?:[^()]|\([^()]*\)){0,2000})\)(\s*)\{/g,
      (_match, parameters: string, space: string) => {
        const assignments = [...parameters.matchAll(modifiers)].map(([, name]) => `this.${name} = ${name};`);
        return `constructor(${parameters.replace(modifiers, "$1")})${space}{${assignments.join("")}`;
      },
    );
}

/** Type stripping preserves offsets, so line numbers stay valid. */
function parseSource(language: Language, path: string, source: string): CodeNode {
  if (!TYPESCRIPT_PATH.test(path)) return language.parse(source);
  // Node's ExperimentalWarning would be written over the terminal interface.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return language.parse(stripTypeScriptTypes(source));
  } catch {
    throw new CodeSyntaxError();
  } finally {
    process.emitWarning = emitWarning;
  }
}
