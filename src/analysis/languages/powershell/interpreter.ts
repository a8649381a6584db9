import { AnalysisFailure, enforceLimit } from "../../model/limits.ts";
import { createLiteral, joinValues, mergeTaint, type Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import {
  type AbstractValue,
  createList,
  createUnknown,
  deriveValue,
  getIterationValues,
  toPlainValue,
} from "../library/abstract-value.ts";
import { callLibrary, getMember, type InterpreterState, resolveGlobal } from "../library/calls.ts";
import type { CmdletArgument } from "./cmdlets/bind.ts";
import { runCommand } from "./commands.ts";
import {
  createConstant,
  decideEquality,
  decideOperation,
  getTruthiness,
  isConstant,
  weakenValue,
} from "./conditions.ts";
import { dotnet } from "./dotnet.ts";
import { applyOperators } from "./operators.ts";
import { bindBlockArguments } from "./parameters.ts";
import type { ScriptFile } from "./script-file.ts";
import type { BlockNode, MemberNode, ParameterDeclaration, PipelineStage, PowerShellNode } from "./syntax/nodes.ts";
import { PowerShellSyntaxError } from "./syntax/scanner.ts";
import { parseScript } from "./syntax/statements.ts";
import { VariableTable } from "./variable-table.ts";
import { readVariable, writeVariable } from "./variables.ts";

/** Past this many evaluation steps, a loop is evaluated once, with unknown values. */
const MAX_DETAILED_STEPS = 20_000;
/** Properties of a file object that are its path. */
const PATH_PROPERTY = /^(?:fullname|path|pspath|providerpath)$/;

/** The result of a statement that has no output. */
const NO_OUTPUT: AbstractValue = Object.freeze({ text: "", known: true });

function collectOutputs(outputs: readonly AbstractValue[]): AbstractValue {
  const values = outputs.filter((output) => output !== NO_OUTPUT);
  return values.length > 1 ? createList(values.flatMap((value) => value.items ?? [value])) : (values[0] ?? NO_OUTPUT);
}

/** An abstract interpreter: evaluates PowerShell without running it. */
export class PowerShellInterpreter implements InterpreterState {
  readonly language = dotnet;
  readonly argv = [];
  readonly wildcardImports = [];
  readonly variables = new VariableTable();
  readonly functions = new Map<string, BlockNode>();
  readonly aliases = new Map<string, Value>();
  /** The syntax tree of each value that is a script block. */
  readonly blocks = new WeakMap<AbstractValue, BlockNode>();
  loopDepth = 0;
  /** The number of enclosing branches and script blocks that may not run, or may run repeatedly. */
  branchDepth = 0;
  file: ScriptFile | undefined;
  /** Whether the script was called with `-WhatIf`. */
  isWhatIf = false;
  /** The keyword of the statement that ends the current block. */
  private pendingJump: string | undefined;
  private readonly blockFiles = new WeakMap<BlockNode, ScriptFile | undefined>();
  private readonly uncalledBlocks = new Set<BlockNode>();
  private readonly activeBlocks = new Set<BlockNode>();
  private stepCount = 0;
  private depth = 0;
  public context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  /** Evaluates `checkCode`, then each script block with no observed call, since it may still be called at run time. */
  runProgram(code: Value): AbstractValue {
    const outputs = [this.runCode(code)];
    const visitedBlocks = new Set<BlockNode>();
    for (const block of this.uncalledBlocks)
      if (!visitedBlocks.has(block) && visitedBlocks.add(block))
        outputs.push(this.runBlock(block, [], createUnknown()));
    return collectOutputs(outputs);
  }

  runCode(code: Value, args: readonly CmdletArgument[] = []): AbstractValue {
    const source = this.context.checkCode(code);
    if (source === undefined) return deriveValue([code]);
    this.context.frame.budget.consume("characters", source.length * 8);
    try {
      return this.runBlock(parseScript(source), args, undefined, "script");
    } catch (error) {
      throw error instanceof PowerShellSyntaxError
        ? new AnalysisFailure("windows:failure.syntax", { position: error.position })
        : error;
    }
  }

  runInContext(context: Context, run: () => AbstractValue): AbstractValue {
    const outerContext = this.context;
    this.context = context;
    const output = run();
    this.context = outerContext;
    return output;
  }

  /** `currentElement` becomes `$_`. Without `caller`, a cmdlet runs the block, with arguments that are not known. */
  runBlock(
    block: BlockNode,
    args: readonly CmdletArgument[],
    currentElement?: AbstractValue,
    caller?: "script" | "function",
  ): AbstractValue {
    if (this.activeBlocks.has(block)) {
      this.uncalledBlocks.add(block);
      return createUnknown();
    }
    enforceLimit("nesting", ++this.depth);
    this.uncalledBlocks.delete(block);
    this.activeBlocks.add(block);
    const { file, isWhatIf } = this;
    if (this.blockFiles.has(block)) this.file = this.blockFiles.get(block);
    const { values, isComplete } = bindBlockArguments(block, args);
    const whatIf = values.get("whatif");
    if (whatIf)
      this.isWhatIf =
        getTruthiness(whatIf) === true && /SupportsShouldProcess(?!\s*=\s*\$false)/i.test(this.file?.source ?? "");
    if (currentElement) values.set("_", currentElement);
    const branchIncrement = caller === "script" ? 0 : 1;
    this.branchDepth += branchIncrement;
    let output = NO_OUTPUT;
    this.variables.runBranch(() => {
      for (const [name, value] of values) this.setParameter(block, name, value);
      for (const parameter of block.parameters)
        if (!values.has(parameter.name))
          this.setParameter(
            block,
            parameter.name,
            this.evaluateDefault(parameter, isComplete && caller !== undefined && !currentElement),
          );
      output = this.evaluateSequence(block.body);
    }, [...values.keys(), ...block.parameters.map(({ name }) => name)]);
    if (caller !== "function" || this.pendingJump !== "exit") this.pendingJump = undefined;
    this.branchDepth -= branchIncrement;
    Object.assign(this, { file, isWhatIf });
    this.activeBlocks.delete(block);
    this.depth--;
    return output;
  }

  /** Runs `body` for each element. A second iteration observes the variables that the first one changed. */
  runForEach(collection: AbstractValue, body: (element: AbstractValue) => AbstractValue): AbstractValue {
    const outputs: AbstractValue[] = [];
    const isEnumerable = collection.items?.length || (collection.known && collection !== NO_OUTPUT) || collection.glob;
    const elements = !isEnumerable
      ? [getIterationValues({ ...collection, items: undefined })[0] as AbstractValue]
      : (collection.items ?? [collection]);
    for (const element of elements) {
      const isDetailed = this.stepCount < MAX_DETAILED_STEPS && !this.context.frame.budget.isLow;
      const runIteration = (): void =>
        void outputs.push(this.runOptionally(() => body(isDetailed ? element : deriveValue([collection]))));
      if (this.variables.runBranch(runIteration) && !isEnumerable && isDetailed) this.variables.runBranch(runIteration);
      if (!isDetailed) break;
    }
    return collectOutputs(outputs);
  }

  /** A constant stays one only in a parameter that the script never assigns. */
  private setParameter({ parameters }: BlockNode, name: string, value: AbstractValue): void {
    const counts = this.file?.assignmentCounts;
    const defaultCount = parameters.some((parameter) => parameter.name === name && parameter.defaultValue) ? 1 : 0;
    const isCertain = counts !== undefined && (counts.get(name) ?? 0) <= defaultCount;
    this.variables.set(name, isCertain ? value : weakenValue(value));
  }

  /** The value of a parameter that no known argument binds. */
  private evaluateDefault({ name, isSwitch, defaultValue }: ParameterDeclaration, isUnbound: boolean): AbstractValue {
    const unknownValue = { ...createUnknown(), text: `$${name}` };
    const value = defaultValue && this.evaluate(defaultValue);
    if (!isUnbound) return { ...unknownValue, taint: value?.taint };
    return value ?? (isSwitch ? createConstant(false) : unknownValue);
  }

  /** A jump in code that may not run does not end the code around it. */
  private runOptionally(run: () => AbstractValue): AbstractValue {
    this.branchDepth++;
    const output = run();
    this.branchDepth--;
    this.pendingJump = undefined;
    return output;
  }

  private evaluateBranches(arms: readonly PowerShellNode[], loop = false): AbstractValue {
    const evaluateArms = (): AbstractValue => collectOutputs(arms.map((arm) => this.evaluateBranch(arm)));
    const output = loop ? this.runForEach(createUnknown(), evaluateArms) : evaluateArms();
    return output === NO_OUTPUT ? output : deriveValue([output]);
  }

  private evaluateIf(arms: readonly PowerShellNode[]): AbstractValue {
    for (let index = 0; index < arms.length; index += 2) {
      const [condition, body] = arms.slice(index) as [PowerShellNode, PowerShellNode?];
      const value = this.evaluate(condition);
      const isTrue = this.file && getTruthiness(value);
      if (!body) return value;
      if (isTrue) return this.evaluate(body);
      if (isTrue === undefined) return this.evaluateBranches(arms.slice(index + 1));
    }
    return NO_OUTPUT;
  }

  private evaluateSwitch({ subject, arms, hasOptions }: Extract<PowerShellNode, { type: "switch" }>): AbstractValue {
    const collection = this.evaluate(subject);
    const labels = arms.filter((_arm, index) => index % 2 === 0);
    const isDefault = (label: PowerShellNode): boolean =>
      label.type === "text" && label.bare === true && /^default$/i.test(label.value);
    const matches = labels.map((label) =>
      this.file && !hasOptions && label.type === "text" && !isDefault(label)
        ? decideEquality(collection, createConstant(label.value))
        : undefined,
    );
    const possibleArms = labels.flatMap((label, index) =>
      matches[index] === false || (isDefault(label) && matches.includes(true))
        ? []
        : arms.slice(index * 2, index * 2 + 2),
    );
    return this.runForEach(collection, (element) => {
      writeVariable(this, "_", element);
      return this.evaluateBranches(possibleArms, true);
    });
  }

  /** Evaluates `node` as a branch that may not run. */
  private evaluateBranch(node: PowerShellNode): AbstractValue {
    const { frame, name } = this.context;
    const branch = this.context.createChildContext(name, { origin: frame.origin });
    let output = NO_OUTPUT;
    this.variables.runBranch(() => {
      output = this.runOptionally(() => this.runInContext(branch, () => this.evaluate(node)));
    });
    frame.scope.mergeOptionalBranch(branch.frame.scope);
    return output;
  }

  private evaluateSequence(nodes: readonly PowerShellNode[]): AbstractValue {
    return collectOutputs(nodes.map((node) => (this.pendingJump ? NO_OUTPUT : this.evaluate(node))));
  }

  private evaluateMember({ object, name, arguments: argumentNodes }: MemberNode): AbstractValue {
    const owner = this.evaluate(object);
    const key = this.evaluate(name);
    const lowerCaseKey = { ...key, text: key.text.toLowerCase() };
    if (lowerCaseKey.text === "shouldprocess" && this.isWhatIf) return createConstant(false);
    if (!argumentNodes) {
      if (lowerCaseKey.text === "ispresent" && isConstant(owner)) return owner;
      if (lowerCaseKey.text === "mycommand" && this.file) return createLiteral(this.file.path);
      const keepsValue = PATH_PROPERTY.test(lowerCaseKey.text) || (lowerCaseKey.text === "content" && !owner.known);
      return keepsValue && !owner.fields && !owner.qualifiedName
        ? owner
        : { ...getMember(this, owner, lowerCaseKey), qualifiedName: undefined };
    }
    const args = argumentNodes.map((argument) => this.evaluate(argument));
    const callee = getMember(this, owner, lowerCaseKey);
    this.context.recordStep([callee.qualifiedName ?? lowerCaseKey, ...args], key.known);
    return callLibrary(this, callee, args);
  }

  private assignTarget(target: PowerShellNode, operator: string, value: AbstractValue): void {
    if (target.type === "typeName" && target.operand) this.assignTarget(target.operand, operator, value);
    else if (target.type === "variable") {
      const previousValue = operator === "=" ? value : this.evaluate(target);
      writeVariable(
        this,
        target.name,
        operator === "=" ? value : applyOperators(this, [operator.slice(0, -1)], [previousValue, value]),
      );
    } else if (target.type === "operation" && target.operators[0] === ",") {
      for (const part of target.operands) this.assignTarget(part, operator, deriveValue([value]));
    } else {
      const container =
        target.type === "member" ? target.object : target.type === "operation" ? target.operands[0] : undefined;
      this.evaluate(target);
      // The statement of an ADO.NET command is set in order to be executed.
      if (target.type === "member" && target.name.type === "text" && /^commandtext$/i.test(target.name.value))
        this.context.run(["sqlcmd", "-Q", toPlainValue(value)]);
      if (container?.type !== "variable") return;
      const owner = this.evaluate(container);
      writeVariable(this, container.name, createUnknown(mergeTaint(owner.taint, value.taint)));
    }
  }

  private evaluateStage({ node, redirections }: PipelineStage, input?: AbstractValue): AbstractValue {
    const output = node.type === "command" ? runCommand(this, node, input) : this.evaluate(node);
    for (const { append, target } of redirections) {
      const path = toPlainValue(this.evaluate(target));
      if (path.text !== "" && !/^nul$/i.test(path.text)) {
        this.context.recordStep([append ? ">>" : ">", path], true);
        this.context[append ? "append" : "overwrite"](path, toPlainValue(output));
      }
    }
    return output;
  }

  evaluate(node: PowerShellNode): AbstractValue {
    this.stepCount++;
    this.context.frame.budget.consume("words", 1);
    switch (node.type) {
      case "text":
        return createConstant(node.value);
      case "variable":
        return readVariable(this, node.name);
      case "template": {
        const text = toPlainValue(joinValues(node.parts.map((part) => this.evaluate(part))));
        this.context.frame.budget.consume("characters", text.text.length);
        return node.parts.every(({ type }) => type === "text") ? createConstant(text.text) : text;
      }
      case "block": {
        const blockValue = createUnknown();
        this.blocks.set(blockValue, node);
        this.blockFiles.set(node, this.file);
        this.uncalledBlocks.add(node);
        return blockValue;
      }
      case "group": {
        const value = this.evaluateSequence(node.body);
        // An unknown value may stand for any number of elements.
        if (!node.isArray || value.items || !value.known) return value;
        return createList(value === NO_OUTPUT ? [] : [value]);
      }
      case "hash": {
        const entries = node.entries.map(
          ([key, value]) => [this.evaluate(key).text.toLowerCase(), weakenValue(this.evaluate(value))] as const,
        );
        return { ...deriveValue(entries.map(([, value]) => value)), fields: new Map(entries) };
      }
      case "typeName": {
        if (!node.operand) return resolveGlobal(this, node.name.toLowerCase());
        const value = this.evaluate(node.operand);
        return /char|byte/i.test(node.name) ? deriveValue([value]) : weakenValue(value);
      }
      case "member":
        return this.evaluateMember(node);
      case "operation": {
        const operands = node.operands.map((operand) => this.evaluate(operand));
        const isTrue = this.file && decideOperation(node.operators, operands);
        return isTrue === undefined ? applyOperators(this, node.operators, operands) : createConstant(isTrue);
      }
      case "assignment":
        this.assignTarget(node.target, node.operator, this.evaluate(node.value));
        return NO_OUTPUT;
      case "command":
        return runCommand(this, node);
      case "pipeline":
        return (
          node.stages.reduce<AbstractValue | undefined>(
            (input, stage) => this.evaluateStage(stage, input),
            undefined,
          ) ?? NO_OUTPUT
        );
      case "foreach":
        return this.runForEach(this.evaluate(node.iterable), (element) => {
          writeVariable(this, node.variable.name, element);
          return this.evaluateSequence(node.body);
        });
      case "branches":
        return this.evaluateBranches(node.arms, node.loop);
      case "if":
        return this.evaluateIf(node.arms);
      case "switch":
        return this.evaluateSwitch(node);
      case "jump": {
        const output = node.value ? this.evaluate(node.value) : NO_OUTPUT;
        if (this.file?.assignmentCounts) this.pendingJump = node.keyword;
        return output;
      }
      case "function":
        this.blockFiles.set(node.block, this.file);
        this.functions.set(node.name.toLowerCase(), node.block);
        return NO_OUTPUT;
    }
  }
}

/** Reports the effects of the PowerShell source `checkCode`, and returns its output. */
export function runPowerShell(context: Context, code: Value): Value {
  const { taint } = new PowerShellInterpreter(context).runProgram(code);
  return { text: `$(${context.name})`, known: false, taint };
}
