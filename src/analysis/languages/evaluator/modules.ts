import { posix } from "node:path";
import { createLiteral } from "../../model/value.ts";
import { createUnknown } from "../library/abstract-value.ts";
import { CodeSyntaxError } from "../syntax-tree.ts";
import { listModuleCandidates, normaliseSource, parseScript } from "./files.ts";
import { createObject } from "./objects.ts";
import type { ScriptRuntime, ScriptScope, SourceFile } from "./runtime.ts";
import { createConstant, type ScriptValue } from "./values.ts";

const MAX_FILES = 40;

interface LoadedModule {
  variables: ScriptValue;
  /** JavaScript's `module`, and its `exports` before the module ran. */
  commonJs?: { module: ScriptValue; exports: ScriptValue };
}

function getNamespaceKey(name: string, importer: SourceFile): string {
  return name.startsWith(".") ? `${posix.dirname(importer.path)}/${name}` : name;
}

/** Loads each project file once. */
export class ModuleLoader {
  private readonly modules = new Map<string, LoadedModule>();
  /** Python packages that have no `__init__.py`, by import name. */
  private readonly namespaces = new Map<string, ScriptValue>();
  private readonly runtime: ScriptRuntime;

  constructor(runtime: ScriptRuntime) {
    this.runtime = runtime;
  }

  /** JavaScript's `require.main`. */
  get mainModule(): ScriptValue | undefined {
    return this.modules.values().next().value?.commonJs?.module;
  }

  evaluateFile(path: string, text: string, name: string): LoadedModule {
    const { runtime } = this;
    const isEntryPoint = this.modules.size === 0;
    const file = { path, source: normaliseSource(path, text) };
    const [filename, dirname] = [createLiteral(path), createLiteral(posix.dirname(path))];
    const exports = createObject(runtime, "dict");
    const module = createObject(runtime, "module", [["exports", exports]]);
    const meta = createObject(
      runtime,
      "module",
      Object.entries({
        filename,
        path: filename,
        url: filename,
        dirname,
        dir: dirname,
        main: createConstant(isEntryPoint),
      }),
    );
    const globals = runtime.isPython
      ? { __file__: filename, __name__: isEntryPoint ? createConstant("__main__") : createConstant(name) }
      : {
          __filename: filename,
          __dirname: dirname,
          import: createObject(runtime, "module", [["meta", meta]]),
          module,
          exports,
          undefined: createConstant(undefined),
        };
    const scope: ScriptScope = { file, table: runtime.store.createTable(Object.entries(globals), true) };
    const variables: ScriptValue = { ...createUnknown(), kind: "module", table: scope.table };
    if (path.endsWith("/__init__.py")) variables.loadMember = (member) => this.load(`.${member}`, file);
    const loaded = { variables, commonJs: runtime.isPython ? undefined : { module, exports } };
    this.modules.set(path, loaded);
    try {
      const tree = parseScript(runtime.language, path, file.source);
      // CommonJS allows `return` at the top level.
      runtime.flow.runWithTarget((target) =>
        runtime.evaluate(tree, { ...scope, activation: { target, results: [], yields: [] } }),
      );
    } catch (error) {
      if (!(error instanceof CodeSyntaxError)) throw error;
      this.recordUnread(path);
    }
    return loaded;
  }

  load(name: string, importer: SourceFile): ScriptValue | undefined {
    const { context, language, importRoots, isPython } = this.runtime;
    for (const path of listModuleCandidates(language, name, importer.path, importRoots)) {
      const text = this.modules.has(path) ? "" : context.getFileText(path);
      if (text === undefined) continue;
      if (!this.modules.has(path) && this.modules.size >= MAX_FILES) {
        this.recordUnread(path);
        return createUnknown();
      }
      if (isPython) this.loadPackages(name, importer);
      return this.getExports(this.modules.get(path) ?? this.evaluateFile(path, text, name));
    }
    return this.namespaces.get(getNamespaceKey(name, importer));
  }

  /** Importing `a.b` first imports `a`. */
  private loadPackages(name: string, importer: SourceFile): void {
    const packageName = /^(.*\w)\.\w+$/.exec(name)?.[1] ?? /^\.+(?=\w+$)/.exec(name)?.[0];
    if (!packageName || this.load(packageName, importer)) return;
    const loadMember = (member: string): ScriptValue | undefined =>
      this.load(`${packageName.replace(/[^.]$/, "$&.")}${member}`, importer);
    this.namespaces.set(getNamespaceKey(packageName, importer), {
      ...createObject(this.runtime, "module"),
      loadMember,
    });
    this.loadPackages(packageName, importer);
  }

  private getExports({ variables, commonJs }: LoadedModule): ScriptValue {
    const exported = commonJs?.module.table?.values.get("exports");
    if (!exported || (exported === commonJs?.exports && exported.table?.values.size === 0)) return variables;
    // A default import of a CommonJS module is its `exports`.
    exported.isCommonJsExport = true;
    return exported;
  }

  private recordUnread(path: string): void {
    this.runtime.mayHideEffects = true;
    this.runtime.context.recordUnknownScript(path);
  }
}
