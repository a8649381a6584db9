import { isCredentialName } from "../paths/secrets.ts";

/** The half-open range of one secret value in a text. */
export interface SecretRange {
  start: number;
  end: number;
}

export const REDACTION_MARK = "[REDACTED]";

// Each pattern starts at a literal or a word boundary and bounds what it may retry, so that a search is linear.
const VALUE = String.raw`(?:\\"(?<escaped>[^"\\\n]+)\\"|"(?<double>(?:[^"\\\n]|\\.)+)"|'(?<single>[^'\n]+)'|(?<bare>(?:[^\s"'\x60;&|<>()\\]|\\[^\sn"])+))`;
const SAME_COMMAND = String.raw`\b[^\n;|&]{0,400}?\s`;

/** Values that their issuer's prefix identifies. */
const ISSUED_TOKEN_PATTERNS = [
  /\b(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|npm_(?!config|package|lifecycle)|pypi-Ag|hf_|dop_v1_|shp(?:at|ss)_|dckr_pat_|hvs\.|xox[abeprs]-|xapp-|whsec_|[sr]k_(?:live|test)_|sk-(?=[\w-]{0,60}[\dA-Z])|AIza|ya29\.|SG\.[\w-]{16,32}\.)[\w-]{16,}/dg,
  // These formats need no word boundary, which an escape sequence or a database's previous column takes away.
  /(?:gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{60}|glpat-[\w-]{20}|[sr]k_live_[A-Za-z\d]{24}|xox[abp]-\d{8}|sk-(?:proj|ant)-[\w-]{40})[\w-]*/dg,
  /(?:AKIA|ASIA)(?<=(?:\b|\\[nrt]|%3D|\dm)A...)[A-Z\d]{16}\b/dg,
];
/** Quotes, escapes, indentation or headers may come between the label and the first full line. */
const PRIVATE_KEY_BODY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\n){1,20}(?=[\w+/]{40})|(?:(?!-----)[\s\S]){1,300}?(?=[A-Za-z\d+/]{60}))(?<bare>[^-]*)/dg;

/** Values that their prefix or their syntax identifies. */
const TOKEN_PATTERNS = [
  ...ISSUED_TOKEN_PATTERNS,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<bare>[\s\S]+?)(?:-----END|$)/dg,
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<bare>[\w/-]+)/dg,
  /:\/\/[^\s/:@'"]{0,200}:(?<bare>[^\s/'"]{1,500})@/dg,
  /https?:\/\/(?<bare>[\w-]{20,500})@/dg,
  /\bauthorization\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:(?:bearer|basic|token|digest|apikey|bot) |(?!(?:bearer|basic|token|digest|apikey|bot) ))(?<bare>[^\s"'\\]+)/dgi,
  /\bBearer (?<bare>(?=[\w.~+/-]{0,40}[\d_-])[\w.~+/=-]{8,})/dg,
  /["'](?:set-)?cookie: ?(?<bare>[^"'\n]+)/dgi,
];

/** Options and phrases that take a secret only in one program's syntax. */
const ARGUMENT_PREFIXES = [
  String.raw`\b(?:curl|https?|xh)${SAME_COMMAND}(?:-[a-zA-Z]{0,5}[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:"']{0,200}:`,
  String.raw`\b(?:mysql|mariadb|mysqldump|mysqladmin|7z|7za)${SAME_COMMAND}-p(?!rint)`,
  String.raw`\b(?:sshpass|login|mongo(?:sh|dump|restore)?)${SAME_COMMAND}-p ?`,
  String.raw`\b(?:redis|valkey)-cli${SAME_COMMAND}-a `,
  String.raw`\b(?:zip|unzip|sqlcmd)${SAME_COMMAND}-P ?`,
  String.raw`\b(?:secrets? (?:set|create|put)|put-secret-value|put-parameter)${SAME_COMMAND}(?:-b|--body|--value|--secret-string)[ =]`,
  String.raw`--from-literal[ =][\w.-]{1,100}=`,
  String.raw`\s-pass(?:in|out) (?=pass:)`,
  String.raw`\b(?:IDENTIFIED BY|identified by|PASSWORD|with password|ConvertTo-SecureString) (?=["'])`,
];

interface SecretPatterns {
  values: RegExp[];
  name: RegExp;
  valueAtIndex: RegExp;
}

let patterns: SecretPatterns | undefined;

function compilePatterns(): SecretPatterns {
  const readsSecret = String.raw`[^\n;|&]{0,200}(?:--password-stdin|--with-token|sudo -S|chpasswd|passwd|secret (?:set|put|create))`;
  return {
    values: [
      ...TOKEN_PATTERNS,
      ...ARGUMENT_PREFIXES.map((prefix) => new RegExp(prefix + VALUE, "dg")),
      new RegExp(String.raw`\b(?:echo|printf)(?: -n| ["']?%s["']?)? ${VALUE} ?\|${readsSecret}`, "dg"),
    ],
    name: /(?<![\w.-])(?<name>[\w.-]{2,100})(?<separator>\\?["']?[ \t]{0,8}(?:=(?![=>])|:(?![:/]))[ \t]{0,8}| (?!-))/g,
    valueAtIndex: new RegExp(VALUE, "dy"),
  };
}

/** Whether `name`, in any of the cases used for variables, options, headers and JSON keys, holds a secret. */
export function isSecretFieldName(name: string): boolean {
  if (!/key|token|secret|pass|pwd|pat|cred|dsn|auth|sig/i.test(name)) return false;
  const snakeCase = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").replace(/[.-]/g, "_");
  if (/(?:^|_)(?:auth|sig|signature)$/i.test(snakeCase)) return true;
  if (/_(?:stdin|id|type|env|url|helper|size|with_token)$/i.test(snakeCase)) return false;
  // A lower-case `key` is usually a sort key or a map key, unless it is qualified.
  const isPlainKey =
    /[a-z]/.test(name) &&
    !/token|secret|pass|cred|(?:api|access|private|license|auth|master|app|signing|encryption|account)_?key/i.test(
      snakeCase,
    );
  return !isPlainKey && isCredentialName(snakeCase);
}

/** A reference, a placeholder or a keyword in the position of a secret reveals nothing. */
function isLiteralSecret(value: string): boolean {
  return !/^(?:\$[\w{(]|\$$|[{[]|%\w+%$|~?\.{0,2}\/[\w.-]+\/[\w./-]*$|(?:true|false|null|none|undefined|string|str|yes|no|\*+)[,}]?$|(?:process\.env|os\.(?:environ|getenv))\b)/i.test(
    value,
  );
}

function addRange(ranges: SecretRange[], text: string, match: RegExpExecArray): void {
  const { escaped, double, single, bare } = match.indices?.groups ?? {};
  const [start, end] = escaped ?? double ?? single ?? bare ?? [match.index, match.index + match[0].length];
  if (isLiteralSecret(text.slice(start, end))) ranges.push({ start, end });
}

function findNamedValues(
  text: string,
  { name: namePattern, valueAtIndex }: SecretPatterns,
  ranges: SecretRange[],
): void {
  let coveredUntil = 0;
  for (const match of text.matchAll(namePattern)) {
    const { name = "", separator } = match.groups ?? {};
    if (match.index < coveredUntil || !isSecretFieldName(name)) continue;
    // Before a space, a word is a name only as an option or as the operand of `set` and similar commands.
    const isOperand = (): boolean =>
      /\b(?:set|setx|setenv|config) (?:\S{0,80}:|-\S{1,20} )?$/.test(
        text.slice(Math.max(match.index - 100, 0), match.index),
      ) && /_|[a-z][A-Z]|\./.test(name);
    if (separator === " " && !name.startsWith("-") && !isOperand()) continue;
    valueAtIndex.lastIndex = match.index + match[0].length;
    const value = valueAtIndex.exec(text);
    if (!value) continue;
    coveredUntil = valueAtIndex.lastIndex;
    addRange(ranges, text, value);
  }
}

/** The secret values in a command, a URL or a file's text, in order and without overlaps. */
export function findSecrets(text: string): SecretRange[] {
  patterns ??= compilePatterns();
  const ranges: SecretRange[] = [];
  for (const pattern of patterns.values) for (const match of text.matchAll(pattern)) addRange(ranges, text, match);
  findNamedValues(text, patterns, ranges);
  const merged: SecretRange[] = [];
  for (const range of ranges.sort((first, second) => first.start - second.start)) {
    const previous = merged.at(-1);
    if (previous && range.start <= previous.end) previous.end = Math.max(previous.end, range.end);
    else merged.push(range);
  }
  return merged;
}

/** The secrets that are unmistakable in any file: tokens with their issuer's prefix, and private keys. */
export function findIssuedTokens(text: string): SecretRange[] {
  const ranges: SecretRange[] = [];
  for (const pattern of [...ISSUED_TOKEN_PATTERNS, PRIVATE_KEY_BODY]) {
    for (const match of text.matchAll(pattern)) addRange(ranges, text, match);
  }
  // An identifier such as `hf_model_name_or_path` has no long run of mixed characters.
  return ranges.filter(({ start, end }) =>
    /(?=[a-z]*[A-Z\d])[a-zA-Z\d]{12}/.test(text.slice(start, Math.min(end, start + 200))),
  );
}

/** `text` with `REDACTION_MARK` instead of each secret value. */
export function redactSecrets(text: string): string {
  let redacted = "";
  let index = 0;
  for (const { start, end } of findSecrets(text)) {
    redacted += text.slice(index, start) + REDACTION_MARK;
    index = end;
  }
  return redacted + text.slice(index);
}
