import { applyEdits, modify, type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { editToml, type KeyPath, splitBom } from "../../codex/config/edit-toml.ts";
import { parseToml, readExactText } from "../../platform/toml-file.ts";

type ConfigTree = Record<string | number, unknown>;

/** The text of hooks.json or config.toml, which is changed value by value so that layout and comments stay. */
export class ConfigDocument {
  /** As it is on disk; undefined where there is no file. */
  readonly originalText: string | undefined;
  text: string | undefined;
  readonly path: string;

  constructor(path: string) {
    this.path = path;
    this.originalText = readExactText(path);
    this.text = this.originalText;
  }

  get(keys: KeyPath): unknown {
    return keys.reduce<unknown>((node, key) => (node as ConfigTree | undefined)?.[key], this.parse());
  }

  /** `undefined` removes the value. An index one past an array's end appends. */
  set(keys: KeyPath, value: unknown): void {
    const [bom, text] = splitBom(this.text ?? "");
    const isEquivalent = (first: ConfigTree, second: ConfigTree): boolean =>
      toCanonicalText(first) === toCanonicalText(second);
    const applyEdit = (): string =>
      this.isToml() ? editToml(text, keys, value, isEquivalent) : editJson(text, keys, value);
    this.text = bom + this.runWithErrorContext(applyEdit);
  }

  /** Whether another text holds the same settings, whatever its layout. */
  isEquivalentTo(text: string | undefined): boolean {
    return toCanonicalText(this.parse(text ?? "")) === toCanonicalText(this.parse());
  }

  private isToml(): boolean {
    return this.path.endsWith(".toml");
  }

  private parse(text: string = this.text ?? ""): ConfigTree {
    const [, content] = splitBom(text);
    return this.runWithErrorContext(() => (this.isToml() ? parseToml(content) : parseJson(content)));
  }

  private runWithErrorContext<Result>(operation: () => Result): Result {
    try {
      return operation();
    } catch (error) {
      throw new Error(`${this.path}: ${(error as Error).message}`, { cause: error });
    }
  }
}

/** Equal for trees that differ only in key order and empty tables. */
function toCanonicalText(tree: unknown): string {
  const listLeaves = (node: unknown, path: string): string[] =>
    node && typeof node === "object" && !(node instanceof Date)
      ? Object.entries(node).flatMap(([key, child]) => listLeaves(child, `${path}/${JSON.stringify(key)}`))
      : [`${path}=${typeof node}:${node}`];
  return listLeaves(tree, "").sort().join("\n");
}

function parseJson(text: string): ConfigTree {
  const errors: ParseError[] = [];
  const tree = parseJsonc(text, errors, { allowEmptyContent: true, allowTrailingComma: true }) ?? {};
  const [error] = errors;
  if (error) {
    throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split("\n").length}`);
  }
  return tree;
}

function editJson(text: string, keys: KeyPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const base = text.trim() ? text : "{}\n";
  return applyEdits(base, modify(base, keys, value, { formattingOptions }));
}
