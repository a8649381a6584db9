import type { CommandClass } from "../../../protocol/predicate.ts";
import { defineOptions, NAME, NUMBER, type OptionProfile } from "../programs.ts";

/** Neither a path, a URL nor an option. */
const WORD = /^\w[\w,.=:+-]*$/;
/** A `jq` filter or Go template that can't read the environment. */
const FORMAT = /^(?!.*(?:env|\$|file))[^-]/is;

/**
 * The options that may vary within a class, whatever the program. The analysis accepts any option of a test runner,
 * including one that names a program or a config to load, so those that only select or format are listed here.
 */
export const CLASS_OPTIONS: Record<CommandClass, OptionProfile> = {
  checks: {
    switches: `-q -v -x -s -rs -rf --quiet --verbose --silent --no-color --color --check --diff --strict --noEmit --pretty
      --statistics --run --coverage --cov --bail --no-cache --cache --all --all-targets --all-features --workspace --release
      --locked --offline --frozen --no-sync --no-install --tests --lib --ignored --all-files --show-error-codes
      --ignore-missing-imports --no-error-summary --disable-warnings --skipLibCheck --incremental --nocapture -race -short`,
    options: {
      ...defineOptions("-k --grep --testNamePattern --test-name-pattern", NAME),
      ...defineOptions("-j --jobs --max-warnings --maxfail --retries --workers --timeout", NUMBER),
      ...defineOptions("--select --ignore --output-format --message-format --cov-report --ext", /^[\w.][\w,-]*$/),
      "--cov": /^\w+$/,
      "-D": /^(?:warnings|clippy::\w+)$/,
    },
    clusters: true,
  },
  reads: {
    switches: `--all --quiet --timestamps --no-trunc --no-color --no-log-prefix --follow --previous --all-namespaces
      --all-containers --show-labels --no-headers --log --log-failed --comments --required --exit-status --watch --short
      --porcelain --oneline --stat --name-only --name-status --cached --staged --graph --decorate`,
    options: {
      ...defineOptions("--limit --tail --job", NUMBER),
      ...defineOptions("-n --namespace --selector --container --since --filter --json --state --status --label", WORD),
      ...defineOptions("--branch --workflow --author --assignee --base --head", /^[\w@][\w./-]*$/),
      ...defineOptions("--format --jq --sort-by", FORMAT),
    },
  },
  commit: {
    switches: "-A -u -v -a -q -s --all --update --quiet --signoff",
    options: defineOptions("-m -am -qm --message", /^/),
  },
};

const CONTAINER_OPTIONS: OptionProfile = { switches: "-a -q -t" };
const HOSTING_OPTIONS: OptionProfile = { options: { "-L": NUMBER, "-q": FORMAT, ...defineOptions("-s -b", WORD) } };
const CLUSTER_OPTIONS: OptionProfile = {
  switches: "-A -p -w",
  options: {
    ...defineOptions("-l -c", WORD),
    ...defineOptions("-o --output", /^(?:wide|name|json|yaml|jsonpath=\{.*)$/),
  },
};

/** The clients in the class `reads`, with their short options, whose meaning differs: to kubectl, `-s` is a server. */
export const SERVICE_OPTIONS: ReadonlyMap<string, OptionProfile> = new Map([
  ["docker", CONTAINER_OPTIONS],
  ["docker-compose", CONTAINER_OPTIONS],
  ["podman", CONTAINER_OPTIONS],
  ["gh", HOSTING_OPTIONS],
  ["glab", HOSTING_OPTIONS],
  ["kubectl", CLUSTER_OPTIONS],
  ["helm", CLUSTER_OPTIONS],
  ["git", { switches: "-s -b -sb -p" }],
]);
