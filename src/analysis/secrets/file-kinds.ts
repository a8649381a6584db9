import { isStartupFile } from "../paths/names.ts";
import { isSecretPath } from "../paths/secrets.ts";
import { findIssuedTokens, findSecrets, type SecretRange } from "./redact.ts";

/**
 * How the secrets in a file are recognised: all of a `secret` file counts, in `settings` any value with a credential's
 * name or syntax does, and in `data` and `source` only a token with its issuer's prefix.
 */
export type FileKind = "secret" | "settings" | OrdinaryKind;
export type OrdinaryKind = "data" | "source";

/** Images and compiled code. */
const BINARY_FILE = /\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|pyc|o|class)$/;
/** Whatever its path says, a value with a credential's name in such a file is nearly always an example. */
const SOURCE_OR_DOCUMENT =
  /\.(?:[cm]?[jt]sx?|pyi?|rb|go|rs|java|kt|scala|swift|[ch](?:pp)?|cc|cs|php|exs?|dart|vue|svelte|s?css|html?|mdx?|rst|adoc|snap|map|lock|svg|tf|proto)$|[.\-_](?:example|sample|template|tmpl|dist)(?:\.|$)/;
/** A project's copy usually holds no credential, although the name says that it may. */
const SOMETIMES_SECRET = /\/\.(?:npmrc|envrc|yarnrc\.yml)$/;
const SETTINGS_PATH = /\/\.git\/(?:.+\/)?config$|\/\.git(?:config|modules)$|\/\.?mcp\.json$|^\/etc\/environment$/;
const CONFIG_FILE = /^\/\.[^/]+$|^\/\..*(?:\.(?:json|toml|ya?ml|ini|conf|cfg|properties|z?sh|bash|fish)|config|rc)$/;
const PLACEHOLDER = /example|x{6}|0{8}/i;

/** `undefined` for a file that is taken to hold no secret. `path` and `home` are real paths. */
export function classifyFile(path: string, home: string): FileKind | undefined {
  const lowerCase = path.toLowerCase();
  const name = lowerCase.slice(lowerCase.lastIndexOf("/") + 1);
  if (SOMETIMES_SECRET.test(lowerCase)) return "settings";
  if (BINARY_FILE.test(name)) return undefined;
  // Source code is not secret merely because it is in a directory called `secrets`.
  if (SOURCE_OR_DOCUMENT.test(name) && name !== "wp-config.php") return "source";
  if (isSecretPath(lowerCase)) return "secret";
  const isUserConfig =
    path.startsWith(`${home}/.`) && !path.includes("/worktrees/") && CONFIG_FILE.test(lowerCase.slice(home.length));
  return isUserConfig || SETTINGS_PATH.test(lowerCase) || isStartupFile(lowerCase, name) ? "settings" : "data";
}

export function isOrdinaryKind(kind: FileKind): kind is OrdinaryKind {
  return kind === "data" || kind === "source";
}

export function findSecretRanges(text: string, kind: FileKind): SecretRange[] {
  if (kind === "settings") return findSecrets(text);
  if (isOrdinaryKind(kind))
    return findIssuedTokens(text).filter(({ start, end }) => !PLACEHOLDER.test(text.slice(start, end)));
  if (text.includes("-----BEGIN CERTIFICATE") && !text.includes("PRIVATE KEY")) return findSecrets(text);
  const values = Array.from(text.matchAll(/^[^\S\r\n]*[^\s#].*/gm), ({ index, 0: line }) => ({
    start: index,
    end: index + line.length,
  }));
  // A comment counts only if it holds a secret itself.
  return text.includes("#") ? [...values, ...findSecrets(text)] : values;
}
