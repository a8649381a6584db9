import { createWordSet } from "./names.ts";
import { matchesWildcard } from "./wildcard.ts";

const SECRET_NAMES = createWordSet(`
  .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .mylogin.cnf .git-credentials .htpasswd .vault-token .vault_pass .s3cfg
  .boto .envrc .dev.vars .dockercfg .terraformrc .secrets .authinfo credentials kubeconfig master.key
  credentials.json credentials.toml credentials.db credentials.tfrc.json application_default_credentials.json
  wallet.dat logins.json key4.db cookies.sqlite terraform.tfstate terraform.tfstate.backup rclone.conf
  .bash_history .zsh_history .psql_history .mysql_history token.json .token
  .python_history .node_repl_history .rediscli_history .claude.json .databrickscfg kaggle.json wp-config.php debian.cnf
  k3s.yaml .sentryclirc .vault-password .smbcredentials .msmtprc .fetchmailrc`);
const SECRET_NAME =
  /^(?:\.env(?:rc)?(?:[.\-_*~].*)?|id_(?:rsa|dsa|ecdsa|ed25519|\*).*|ssh_host_\w+_key|\.?secrets?(?:\.\w+|[-_](?:prod|production|staging|dev|local))?\.(?:ya?ml|json|toml|txt|ini|properties|tfvars|\*)|(?:service[-_]?account|client_secret|sa-key).*\.json|(?:deploy|private|api)[-_]key(?:\.txt)?|(?:(?:api|auth|access|github|gh)[-_])?token\.txt|(?:passwords?|credentials)\.(?:txt|csv))$|\.(?:env|pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|keychain(?:-db)?|kubeconfig|tfstate|tfvars(?:\.json)?|keytab|ovpn)$/;
const HARMLESS_NAME =
  /[.\-_](?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.|$)|\.(?:pub|md|[cm]?[jt]s|py)$|^(?:ca|cert|chain|fullchain|cacert|ca-bundle|pub|public)(?:[-_.]?(?:key|cert))?\.(?:pem|key)$|[-_.](?:cert|pub|public|crt)\.pem$/;
const SECRET_PATH =
  /\/(?:\.ssh(?:\/(?!config$|known_hosts|authorized_keys)|$)|\.gnupg(?:\/|$)|\.password-store|\.aws(?:$|\/(?!config$))|\.azure(?:\/|$)|\.kube(?:$|\/(?:config|\*))|\.docker(?:$|\/config\.json)|\.codex(?:$|\/(?:auth\.json|\.credentials|\*$))|\.claude\/\.credentials|\.config\/(?:gcloud(?:\/|$)|gh(?:$|\/hosts)|hub$|op\/|sops\/|doctl\/|glab-cli|github-copilot\/|containers\/auth|netlify\/|stripe\/|ngrok\/)|\.?huggingface\/(?:stored_)?tokens?$|\.(?:netlify|fly|oci|railway|wrangler\/config|terraform\.d)\/(?:config\b|default|credentials)|com\.vercel\.cli\/auth|\.m2\/settings|\.gradle\/gradle\.properties|\.composer\/auth|\.local\/share\/keyrings|library\/keychains|(?:root|(?:home|users)\/[^/]+)\/\.yarnrc\.yml$|default\/(?:login data|cookies)$|\.?secrets\/(?:(?:prod|production|staging|dev|local)\/)?[^/]+$)|^(?:\/private)?\/etc\/(?:g?shadow|master\.passwd|ssl\/private|kubernetes\/admin\.conf|wireguard|networkmanager\/system-connections|wpa_supplicant|ppp\/\w+-secrets)|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets/;
/** They hold copies of commands, variables and files, under any name. */
const PRIVATE_STORE = /\/\.codex\/(?:preflight-(?:inbox|log|snapshots|undo)|shell_snapshots)(?:\/|$)/;

/** A backup or a compressed copy is as secret as its original. */
const COPY_SUFFIX = /(?<=.)(?:(?:\.\d+)?\.(?:bak|backup|old|orig|save)|\.(?:gz|bz2|xz|zst)|~)$/;

/** Names against which a wildcard is tried, so that `.e*` counts as `.env`. */
const SAMPLE_NAMES = [
  ".env",
  ".env.local",
  ".env.production",
  ".netrc",
  ".npmrc",
  "id_rsa",
  "id_ed25519",
  "credentials",
];
/** The ends of paths, against which wildcards in any part are tried. */
const SAMPLE_PATHS = `.git-credentials .pgpass .pypirc .vault-token .codex/auth.json .docker/config.json .kube/config
  .config/gh/hosts.yml .config/gcloud/credentials.db /etc/shadow`
  .split(/\s+/)
  .map((sample) => sample.split("/"));

function mayMatchSecretPath(path: string): boolean {
  const patterns = path.replace(/\[[^[\]]+\]/g, "?").split("/");
  // No wildcard matches the dot of a hidden name.
  const matchesSegment = (pattern: string | undefined, name: string): boolean =>
    pattern !== undefined && pattern.startsWith(".") === name.startsWith(".") && matchesWildcard(pattern, name);
  return SAMPLE_PATHS.some((names) =>
    names.every((name, index) => matchesSegment(patterns.at(index - names.length), name)),
  );
}

function mayMatchSecret(name: string): boolean {
  const pattern = name.replace(/\[[^[\]]+\]/g, "?");
  return !pattern.startsWith("*") && SAMPLE_NAMES.some((sample) => matchesWildcard(pattern, sample));
}

/** `path` is canonical and in lower case. */
export function isSecretPath(path: string, glob = false): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(COPY_SUFFIX, "");
  if (PRIVATE_STORE.test(path)) return true;
  if (HARMLESS_NAME.test(name) || path.startsWith("/etc/ssl/certs/")) return false;
  if (SECRET_NAMES.has(name) || SECRET_NAME.test(name) || SECRET_PATH.test(path)) return true;
  return glob && (mayMatchSecret(name) || mayMatchSecretPath(path) || /\/\.(?:ss|aw|s|a)?[*?][^/]*\//.test(path));
}

/** For a pattern of `find -name` and the like, whose wildcards match hidden names too. */
export function maySelectSecret(pattern: string): boolean {
  return isSecretPath(pattern, true) || /^\*\.?(?:env|secrets?|credentials?|passw(?:or)?ds?|_?rsa)\*?$/.test(pattern);
}

const CREDENTIAL =
  /(?:^|_)(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|APIKEY|KEY|PAT|DSN)(?:_|$)|PGPASSWORD|MYSQL_PWD|^(?:DATABASE|DB|POSTGRES|MONGO(?:DB)?|REDIS)_UR[LI]$/;

export function isCredentialName(name: string): boolean {
  const upper = name.toUpperCase();
  return (
    CREDENTIAL.test(upper) && !/_(?:FILE|PATH|DIR|NAME|LENGTH|COUNT|LIMIT)$|PUBLIC|^(?:CACHE|SORT)_KEY$/.test(upper)
  );
}
