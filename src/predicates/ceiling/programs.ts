export type ProgramFamily = "run" | "clean" | "create" | "read" | "fetch" | "push" | "commit";

/**
 * The arguments that may vary under a prefix. This is a list of what is known to be ordinary, kept apart from the
 * analysis: an option that is missing here costs a prompt, while one that the analysis misreads must cost nothing.
 */
export interface ProgramProfile {
  family: ProgramFamily;
  /** Matches the leading words, joined by spaces. */
  head: RegExp;
  switches?: string;
  /** Switches that are admitted only where the ceiling's `flags` name them. */
  guarded?: string;
  /** Options that take a value, with the values admitted. */
  options?: Record<string, RegExp>;
  /** `-rf` means `-r -f`. */
  clusters?: boolean;
  /** The program reads options as its own until `--`, and passes the rest on. */
  forwards?: boolean;
  /** The pattern that an operand must match, in addition to the path limits of the ceiling. */
  operand?: RegExp;
}

export type OptionProfile = Partial<ProgramProfile>;

const NEVER_MATCHES = /(?!)/;
export const NUMBER = /^\d{1,6}$/;
/** A test's name or pattern. A runner that lacks the option would take it for a path, so `..` and `/` as a prefix are excluded. */
export const NAME = /^(?!.*\.\.)[\p{L}\p{N}_^(][\p{L}\p{N}_ .,:|^()*+/[\]-]*\$?$/u;
export const TEST_PATH = /^[\p{L}\p{N}_./][\p{L}\p{N}_./*?-]*(?::\d+|(?:::[\w[\].-]+)+)?$/u;

export const defineOptions = (names: string, value: RegExp): Record<string, RegExp> =>
  Object.fromEntries(names.split(" ").map((name) => [name, value]));

const LAUNCHER =
  "(?:timeout \\d+[smh]? )?(?:(?:npx|bunx|(?:uv|poetry|pipenv) run|(?:pnpm|bundle) exec|pnpm|yarn|python[\\d.]* -m) )?";
const defineRunner = (head: string, rest: Partial<ProgramProfile>): ProgramProfile => ({
  family: "run",
  head: new RegExp(`^${LAUNCHER}(?:${head})(?= |$)`),
  operand: TEST_PATH,
  ...rest,
});

const SCRIPT = "(?:test|lint|check|typecheck|build)(?:[:-][\\w:-]+)?";

const JAVASCRIPT_TESTS = {
  switches: `--run --verbose --silent --coverage --no-coverage --runInBand --ci --no-color --passWithNoTests
    --watch=false --watchAll=false --detectOpenHandles`,
  options: {
    ...defineOptions("-t --testNamePattern --grep --test-name-pattern", NAME),
    ...defineOptions("--maxWorkers --workers --testTimeout --timeout", NUMBER),
    "--reporter": /^(verbose|dot|default|spec|list|line|tap)$/,
  },
};

function createProfiles(): ProgramProfile[] {
  return [
    defineRunner(`npm (?:test|t|run ${SCRIPT})`, { ...JAVASCRIPT_TESTS, forwards: true }),
    defineRunner(`(?:pnpm|yarn|bun) (?:run )?${SCRIPT}`, JAVASCRIPT_TESTS),
    defineRunner("vitest run|jest|mocha|playwright test|node --test", JAVASCRIPT_TESTS),
    // Its first operand could be a subcommand.
    defineRunner("vitest", { ...JAVASCRIPT_TESTS, operand: /^[\w./][\w-]*[./][\w./-]*$/ }),
    defineRunner("pytest", {
      switches: "-q -v -x -s -l -ra -rA --quiet --verbose --exitfirst --lf --ff --no-header --co --collect-only",
      options: {
        ...defineOptions("-k -m", NAME),
        ...defineOptions("-n --maxfail --durations", NUMBER),
        "--tb": /^[a-z]+$/,
      },
      clusters: true,
    }),
    // It calls whatever a dotted name resolves to.
    defineRunner("unittest", { switches: "-v -q -f -b", options: { "-k": NAME }, operand: /^tests?[_./][\w./]+$/ }),
    defineRunner("go (?:test|vet)", {
      switches: "-v -race -short -cover -failfast -json",
      options: {
        ...defineOptions("-run -skip", NAME),
        ...defineOptions("-count -parallel -p", NUMBER),
        "-timeout": /^\d+[smh]$/,
      },
      operand: /^\.(\/[\w./-]*)?$/,
    }),
    defineRunner("cargo (?:test|check|build|clippy|nextest run)", {
      switches: `-q -v --quiet --verbose --lib --bins --tests --doc --workspace --all --all-targets --all-features
        --release --locked --offline --no-fail-fast --no-run --nocapture --exact --show-output`,
      options: { ...defineOptions("-p --package --test --features", /^\w[\w,-]*$/), "--test-threads": NUMBER },
      operand: /^\w[\w:]*$/,
    }),
    defineRunner("rspec|phpunit|mix test", {
      switches: "--fail-fast",
      options: { "--filter": NAME, "--seed": NUMBER },
    }),
    // An operand of these names another task.
    defineRunner("(?:dotnet|swift) test", { options: { "--filter": NAME }, operand: NEVER_MATCHES }),
    defineRunner("mvnw? test", {
      switches: "-q -B -o",
      options: { "-Dtest": /^\w[\w.,#*]*$/ },
      operand: NEVER_MATCHES,
    }),
    defineRunner("gradlew? test", {
      switches: "-q --info --offline",
      options: { "--tests": NAME },
      operand: NEVER_MATCHES,
    }),
    { family: "clean", head: /^rm(?= |$)/, switches: "-v", guarded: "-r -R -f --recursive --force", clusters: true },
    { family: "create", head: /^touch(?= |$)/ },
    { family: "create", head: /^mkdir(?= |$)/, switches: "-p -v", clusters: true },
    { family: "read", head: /^ls(?= |$)/, switches: "-l -a -A -h -t -r -1 -d", clusters: true },
    { family: "read", head: /^(?:cat|wc)(?= |$)/, switches: "-n -l -c -w", clusters: true },
    { family: "read", head: /^(?:head|tail)(?= |$)/, options: defineOptions("-n -c", NUMBER) },
    {
      family: "fetch",
      head: /^curl(?= |$)/,
      switches: "-s -S -f -i -I -v --silent --show-error --fail --fail-with-body --include --head --compressed",
      guarded: "-L --location",
      options: {
        ...defineOptions("-m --max-time --connect-timeout --retry", NUMBER),
        ...defineOptions("-H --header", /^Accept: ?[a-z*]{1,12}\/[a-z.+*-]{1,30}$/i),
        ...defineOptions("-X --request", /^(GET|HEAD)$/),
        ...defineOptions("-o --output", /^\/dev\/null$/),
        ...defineOptions("-w --write-out", /^%\{http_code\}(\\n)?$/),
      },
      clusters: true,
    },
    { family: "push", head: /^git push(?= |$)/, switches: "-u -q -v --set-upstream --quiet --verbose --dry-run" },
    { family: "commit", head: /^git add(?= |$)/, switches: "-A -u -v --all --update" },
    {
      family: "commit",
      head: /^git commit(?= |$)/,
      switches: "-a -q -s --all --quiet --signoff",
      options: defineOptions("-m -am --message", /^/),
    },
  ];
}

let profiles: ProgramProfile[] | undefined;

/** The program of an argv, and how many words name it. A program called by a path counts by its last part. */
export function findProgramProfile(
  argv: readonly string[],
): { program: ProgramProfile; headLength: number } | undefined {
  profiles ??= createProfiles();
  const leading = argv.slice(0, 8).map((word, index) => (index === 0 ? word.slice(word.lastIndexOf("/") + 1) : word));
  const text = leading.map((word) => word.replaceAll(" ", "\0")).join(" ");
  for (const program of profiles) {
    const head = program.head.exec(text)?.[0];
    if (head) return { program, headLength: head.split(" ").length };
  }
  return undefined;
}
