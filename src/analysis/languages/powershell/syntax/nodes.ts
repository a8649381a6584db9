export interface ParameterNode {
  type: "parameter";
  /** Without the dash, as written. */
  name: string;
  /** The value attached with a colon, as in `-Confirm:$false`. */
  value?: PowerShellNode;
}

export interface RedirectionNode {
  append: boolean;
  target: PowerShellNode;
}

export interface ParameterDeclaration {
  /** In lower case. */
  name: string;
  isSwitch: boolean;
  defaultValue?: PowerShellNode;
}

export interface BlockNode {
  type: "block";
  parameters: ParameterDeclaration[];
  body: PowerShellNode[];
}

export interface VariableNode {
  type: "variable";
  /** As written, with any `env:` or scope prefix. */
  name: string;
  splat?: boolean;
}

export interface CommandNode {
  type: "command";
  name: PowerShellNode;
  words: (PowerShellNode | ParameterNode)[];
  /** The position in the source. */
  offset: number;
}

export interface PipelineStage {
  node: PowerShellNode;
  redirections: RedirectionNode[];
}

export interface MemberNode {
  type: "member";
  object: PowerShellNode;
  name: PowerShellNode;
  /** Present for a method call. */
  arguments?: PowerShellNode[];
}

export type PowerShellNode =
  | BlockNode
  | VariableNode
  | CommandNode
  | MemberNode
  | { type: "text"; value: string; bare?: boolean }
  | { type: "template"; parts: PowerShellNode[] }
  | { type: "group"; body: PowerShellNode[]; isArray?: boolean }
  | { type: "hash"; entries: [PowerShellNode, PowerShellNode][] }
  | { type: "typeName"; name: string; operand?: PowerShellNode }
  | { type: "operation"; operators: string[]; operands: PowerShellNode[] }
  | { type: "assignment"; target: PowerShellNode; operator: string; value: PowerShellNode }
  | { type: "pipeline"; stages: PipelineStage[] }
  | { type: "foreach"; variable: VariableNode; iterable: PowerShellNode; body: PowerShellNode[] }
  /** Conditions and bodies of which any may run, once or (in a loop) many times. */
  | { type: "branches"; arms: PowerShellNode[]; loop: boolean }
  /** Each condition is followed by its body. The body of `else` has none. */
  | { type: "if"; arms: PowerShellNode[] }
  /** Each label is followed by its body. `hasOptions` is true with `-Regex` and the like. */
  | { type: "switch"; subject: PowerShellNode; arms: PowerShellNode[]; hasOptions: boolean }
  | { type: "jump"; keyword: string; value?: PowerShellNode }
  | { type: "function"; name: string; block: BlockNode };
