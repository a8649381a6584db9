import { parseArgs } from "node:util";

export interface CodexOption {
  name: string;
  value?: string;
  /** Where it starts among the arguments, and how many of them it takes. */
  index: number;
  length: number;
}

const SHORT_WITH_VALUE = {
  config: "c",
  image: "i",
  model: "m",
  profile: "p",
  sandbox: "s",
  cd: "C",
  "ask-for-approval": "a",
  "output-last-message": "o",
};
const LONG_WITH_VALUE = `enable disable remote remote-auth-token-env env local-provider add-dir thread-source color title
  cyber-access-program output-schema base commit listen code-mode-host cloud-skills-snapshot startup-client-info ws-auth
  ws-token-file ws-token-sha256 ws-shared-secret-file ws-issuer ws-audience ws-max-clock-skew-seconds
  plugin-mcp-launch-cwd mcp-launch-cwd approval-predicate web-search approvals-reviewer service-tier reasoning-summary
  verbosity effort auth-credentials-store model-provider model-catalog-file forced-login-method log-dir
  plugin-mcp-launch-command plugin-mcp-launch-env`;

const OPTIONS = Object.fromEntries([
  ...Object.entries(SHORT_WITH_VALUE).map(([name, short]) => [name, { type: "string", short }]),
  ...LONG_WITH_VALUE.split(/\s+/).map((name) => [name, { type: "string" }]),
  ["help", { type: "boolean", short: "h" }],
  ["version", { type: "boolean", short: "V" }],
]);

const ALIASES = new Map([
  ["yolo", "dangerously-bypass-approvals-and-sandbox"],
  ["not-so-yolo", "approve-for-me"],
  ["experimental-json", "json"],
]);

/** Keyed by parent command. Any other first word is a prompt. */
const SUBCOMMANDS = new Map(
  Object.entries({
    "": `agents app-server archive completion debug delete doctor exec exec-server execpolicy features fork
      git-credential help login logout mcp migrate-nfs-db migrate-rollouts plugin queue remote-control
      responses-api-proxy resume review sandbox tcp-tunnel unarchive update`,
    exec: "resume fork review help",
    debug: "app-server",
    "app-server": "daemon proxy generate-ts generate-json-schema generate-internal-json-schema help",
  }).map(([parent, names]) => [parent, names.split(/\s+/)]),
);

function toSingleArgument({ name, value }: CodexOption): string {
  return `${name.length > 1 ? "--" : "-"}${name}${value === undefined ? "" : `=${value}`}`;
}

/** A `codex` command line, parsed far enough to move options between client and engine. */
export class CodexInvocation {
  readonly subcommand: string[] = [];
  readonly operands: string[] = [];
  readonly options: CodexOption[] = [];
  /** The first operand, if Codex would take it for a subcommand that it has and this table lacks. */
  readonly possibleSubcommand?: string;
  readonly args: readonly string[];

  constructor(args: readonly string[]) {
    this.args = args;
    const { tokens } = parseArgs({
      args: [...args],
      options: OPTIONS,
      strict: false,
      allowPositionals: true,
      tokens: true,
    });
    let takesImages = false;
    let isAfterTerminator = false;
    for (const token of tokens) {
      if (token.kind === "option-terminator") {
        isAfterTerminator = true;
      } else if (token.kind === "option") {
        const isJoinedShortOption = token.inlineValue && !token.rawName.startsWith("--");
        this.options.push({
          name: ALIASES.get(token.name) ?? token.name,
          index: token.index,
          length: token.inlineValue === false ? 2 : 1,
          value: isJoinedShortOption ? token.value?.replace(/^=/, "") : token.value,
        });
        // `-i a.png b.png` takes both, except after `exec resume` and `exec fork`.
        takesImages = token.name === "image" && !token.inlineValue && this.subcommand.length < 2;
      } else if (takesImages && !isAfterTerminator) {
        this.options.push({ name: "image", value: token.value, index: token.index, length: 1 });
      } else if (isAfterTerminator || !this.consumeSubcommand(token.value)) {
        const mayBeCommand = !isAfterTerminator && this.operands.length === 0 && SUBCOMMANDS.has(this.name);
        if (mayBeCommand && /^[a-z][a-z\d-]*$/.test(token.value)) this.possibleSubcommand = token.value;
        this.operands.push(token.value);
      } else if (this.name === "sandbox") {
        // What follows may be another program's options.
        break;
      }
    }
  }

  /** Such as "exec resume"; empty for the TUI. */
  get name(): string {
    return this.subcommand.join(" ");
  }

  get images(): string[] {
    return this.getValues("image").flatMap((files) => files.split(","));
  }

  hasOption(name: string): boolean {
    return this.options.some((option) => option.name === name);
  }

  getValues(name: string): string[] {
    return this.options.flatMap((option) => (option.name === name ? (option.value ?? []) : []));
  }

  getLastValue(name: string): string | undefined {
    return this.getValues(name).at(-1);
  }

  /** Each option as one argument, so that omitting some cannot change how the rest parse. */
  formatOptionsExcept(names: readonly string[]): string[] {
    return this.options.filter(({ name }) => !names.includes(name)).map(toSingleArgument);
  }

  formatOptions(names: readonly string[]): string[] {
    return this.options.filter(({ name }) => names.includes(name)).map(toSingleArgument);
  }

  /** The original arguments, without the options that `isDropped` selects. */
  omitOptions(isDropped: (option: CodexOption) => boolean): string[] {
    const droppedOptions = this.options.filter(isDropped);
    return this.args.filter(
      (_, argumentIndex) =>
        !droppedOptions.some(({ index, length }) => argumentIndex >= index && argumentIndex < index + length),
    );
  }

  private consumeSubcommand(word: string): boolean {
    const name = this.name === "" && word === "e" ? "exec" : word;
    if (this.operands.length > 0 || !SUBCOMMANDS.get(this.name)?.includes(name)) return false;
    this.subcommand.push(name);
    return true;
  }
}

/** Exits with 2, as Codex's own argument errors do. */
export class UsageError extends Error {}
