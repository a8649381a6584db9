/** One step of destructuring: a member, the remaining elements, or a default for an undefined value. */
export type Selector = { key: CodeNode } | { restIndex: number } | { fallback: CodeNode };

/** A binding target. `selectors` lead from the assigned value to the part that `name` receives. */
export interface NameBinding {
  name: string;
  selectors?: Selector[];
}

export interface FunctionNode {
  type: "function";
  parameters: NameBinding[][];
  body: CodeNode;
  name?: string;
  /** The variables that the body declares. */
  locals?: string[];
  /** The parameter that receives the instance of a method call. */
  receiver?: "first" | "this";
  /** The index of the parameter that collects the remaining arguments; -1 if none. */
  restIndex?: number;
  /** The index of the parameter that collects the remaining keyword arguments; -1 if none. */
  keywordRestIndex?: number;
  /** Python's default values, by parameter index. They are evaluated when the function is defined. */
  defaults?: (CodeNode | undefined)[];
  /** Python's type annotations as written, by parameter index. */
  annotations?: (string | undefined)[];
  isAsync?: boolean;
  isGenerator?: boolean;
  isGetter?: boolean;
  /** It is called implicitly, at points that the evaluator does not track. */
  isUnmodelled?: boolean;
}

export interface CallNode {
  type: "call";
  callee: CodeNode;
  arguments: CodeNode[];
  /** The name is empty for `**mapping`. */
  keywords: [string, CodeNode][];
  /** The position in the source. */
  offset?: number;
  isAwaited?: boolean;
}

export interface ClassNode {
  type: "class";
  bases: CodeNode[];
  /** Binds the members as variables. */
  body: CodeNode;
  memberNames: string[];
  /** The annotated attributes, which a dataclass takes as constructor parameters. */
  attributeNames?: string[];
}

export interface EachNode {
  type: "each";
  bindings: NameBinding[];
  iterable: CodeNode;
  body: CodeNode;
  /** The variables that are local to one iteration. */
  locals?: string[];
  /** A generator expression: the body runs when the result is consumed. */
  isLazy?: boolean;
  /** Runs unless the loop ends by `break`. */
  otherwise?: CodeNode;
}

export interface LoopNode {
  type: "loop";
  test: CodeNode;
  body: CodeNode;
  update?: CodeNode;
  otherwise?: CodeNode;
}

export interface TryNode {
  type: "try";
  body: CodeNode;
  handlers: CodeNode[];
  finalizer?: CodeNode;
  /** Execution may continue after an exception, as with a context manager. */
  suppressesErrors?: boolean;
}

export interface SwitchNode {
  type: "switch";
  value: CodeNode;
  /** The default case has no `test`. */
  cases: { test?: CodeNode; body: CodeNode }[];
}

/** The language-independent syntax tree. It keeps only what determines a program's effects. */
export type CodeNode =
  | FunctionNode
  | CallNode
  | ClassNode
  | EachNode
  | LoopNode
  | TryNode
  | SwitchNode
  | { type: "text"; value: string }
  /** A number, a boolean, a regular expression or a null value. */
  | { type: "constant"; value: string }
  | { type: "name"; name: string }
  | { type: "module"; name: string }
  | { type: "member"; object: CodeNode; key: CodeNode; isSubscript?: boolean }
  | { type: "join"; operator: "+" | "/" | "%"; parts: CodeNode[]; isTemplate?: boolean }
  | { type: "list"; items: CodeNode[]; kind?: "tuple" | "set" }
  /** A spread has no key. */
  | { type: "record"; entries: [CodeNode | undefined, CodeNode][] }
  /** With `isHoisted`, it only declares names that a later node binds. */
  | { type: "bind"; bindings: NameBinding[]; value: CodeNode; isHoisted?: boolean }
  | { type: "store"; object: CodeNode; key: CodeNode; value: CodeNode }
  | { type: "return" | "yield" | "throw"; value: CodeNode }
  | { type: "break" | "continue"; label?: string }
  | { type: "label"; label: string; body: CodeNode }
  | { type: "if"; test: CodeNode; consequent: CodeNode; alternate: CodeNode }
  | { type: "logical"; operator: "&&" | "||" | "??"; left: CodeNode; right: CodeNode }
  /** With `isTest`, the result is a boolean and carries no taint. */
  | { type: "operation"; operator: string; parts: CodeNode[]; isTest?: boolean }
  /** Evaluated in order; the value is that of the last. `locals` are the variables of a block scope. */
  | { type: "sequence"; steps: CodeNode[]; locals?: string[] }
  /** Any arm may be evaluated, and the value is that of one arm. */
  | { type: "choice"; arms: CodeNode[]; loop?: boolean }
  /** All parts are evaluated, and the value is derived from theirs. With `isUnmodelled`, it may do more. */
  | { type: "computed"; parts: CodeNode[]; isSpread?: boolean; isUnmodelled?: boolean };

/** The value of an iteration that a comprehension's condition rejects. */
export const SKIPPED_NODE: CodeNode = { type: "constant", value: "" };
export const UNKNOWN_NODE: CodeNode = { type: "computed", parts: [] };
/** The name of the synthetic method that initialises the fields of a JavaScript instance. */
export const FIELD_INITIALISER = "<fields>";
export const EMPTY_NODE: CodeNode = { type: "constant", value: "" };
export const MAX_NESTING = 200;

/** The source is invalid, or its nesting exceeds `MAX_NESTING`. */
export class CodeSyntaxError extends Error {}

export function createTextNode(value: string): CodeNode {
  return { type: "text", value };
}

export function createMemberNode(object: CodeNode, key: string): CodeNode {
  return { type: "member", object, key: createTextNode(key) };
}

export function createCallNode(callee: CodeNode, args: CodeNode[], offset?: number): CallNode {
  return { type: "call", callee, arguments: args, keywords: [], offset };
}

export function createSequenceNode(steps: CodeNode[], locals?: string[]): CodeNode {
  return { type: "sequence", steps, locals };
}

export function createComputedNode(parts: CodeNode[]): CodeNode {
  return { type: "computed", parts };
}

export function createIfNode(test: CodeNode, consequent: CodeNode, alternate: CodeNode = EMPTY_NODE): CodeNode {
  return { type: "if", test, consequent, alternate };
}

/** A comparison or a negation. */
export function createTestNode(operator: string, parts: CodeNode[]): CodeNode {
  return { type: "operation", operator, parts, isTest: true };
}

/** Removes the members `targets`. Its operands are the objects that change. */
export function createDeletionNode(targets: CodeNode[]): CodeNode {
  const parts = targets.map((target) =>
    target.type === "member" ? createSequenceNode([target.key, target.object]) : target,
  );
  return { type: "operation", operator: "del", parts };
}

/** `bindings`, applied to the part of the value that `selector` selects. */
export function prependSelector(selector: Selector, bindings: NameBinding[]): NameBinding[] {
  return bindings.map(({ name, selectors = [] }) => ({ name, selectors: [selector, ...selectors] }));
}

export function createIndexSelector(index: number): Selector {
  return { key: { type: "constant", value: String(index) } };
}

/** Wraps the recursive `convert` so that it throws `CodeSyntaxError` past `MAX_NESTING`. */
export function limitDepth<Input>(convert: (source: Input) => CodeNode): (source: Input) => CodeNode {
  let depth = 0;
  return (source) => {
    try {
      if (++depth > MAX_NESTING) throw new CodeSyntaxError();
      return convert(source);
    } finally {
      depth--;
    }
  };
}
