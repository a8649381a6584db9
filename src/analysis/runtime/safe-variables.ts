import { createWordSet } from "../paths/names.ts";

const ANY_VALUE = /^/;
/** A switch, number or name: not a path, a URL, an option or a command line. */
const PLAIN_WORD = /^(?!-|\.\.?$)[\w.,:@+=*-]*$/;
const PAGER = /^(?:|cat|more|less(?: -[FRSXEKMNeimnqrs]+)*)$/;
const EDITOR = /^(?:|true|:|false|cat|vim?|nano)$/;
const SSH_SETTING =
  "(?:BatchMode|ConnectTimeout|ConnectionAttempts|IdentitiesOnly|LogLevel|ServerAlive\\w+|StrictHostKeyChecking)=[\\w-]+|UserKnownHostsFile=/dev/null";
const SSH_COMMAND = new RegExp(`^ssh(?: -i [\\w~./-]+| -o ?(?:${SSH_SETTING})| -p \\d+| -[46qTv]+)*$`, "i");
const NODE_OPTIONS =
  /^(?:(?:--(?:max[-_](?:old|semi)[-_]space[-_]size=\d+|(?:no|trace)-(?:warnings|deprecation)|enable-source-maps|experimental-vm-modules|openssl-legacy-provider))(?: +|$))*$/;

/** Variable names, and the values with which they make no program run, load, write or contact anything more. */
const SAFE_VALUES: readonly (readonly [names: string, values: RegExp])[] = [
  // Separators and formats. A shell does not import `IFS`.
  [
    "IFS TIMEFORMAT HISTTIMEFORMAT TIME_STYLE LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS JQ_COLORS",
    ANY_VALUE,
  ],
  [
    "GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE",
    ANY_VALUE,
  ],
  [
    `LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME TERM COLORTERM COLUMNS LINES
    NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE BLOCKSIZE BLOCK_SIZE QUOTING_STYLE POSIXLY_CORRECT MANWIDTH
    CI DEBUG VERBOSE LOG_LEVEL PORT DO_NOT_TRACK SOURCE_DATE_EPOCH DEBIAN_FRONTEND OMP_NUM_THREADS CUDA_VISIBLE_DEVICES
    NODE_ENV NODE_NO_WARNINGS NODE_DISABLE_COLORS NO_UPDATE_NOTIFIER NEXT_TELEMETRY_DISABLED RAILS_ENV RACK_ENV MIX_ENV APP_ENV
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING PYTHONUTF8 PYTHONFAULTHANDLER PYTHONNOUSERSITE
    PYTHONSAFEPATH PYTEST_DISABLE_PLUGIN_AUTOLOAD PIP_DISABLE_PIP_VERSION_CHECK PIP_NO_INPUT
    RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL CARGO_BUILD_JOBS CARGO_NET_OFFLINE
    GOOS GOARCH GOMAXPROCS CGO_ENABLED GO111MODULE DOTNET_CLI_TELEMETRY_OPTOUT DOTNET_NOLOGO
    GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS GIT_LFS_SKIP_SMUDGE GIT_MERGE_AUTOEDIT
    GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER HOMEBREW_NO_AUTO_UPDATE HOMEBREW_NO_ANALYTICS DOCKER_BUILDKIT
    BUILDKIT_PROGRESS TF_IN_AUTOMATION TF_LOG`,
    PLAIN_WORD,
  ],
  ["TZ", /^(?:[\w+-]+(?:\/[\w+-]+){0,2}(?::\d\d)?)?$/],
  // Any other value names a file to append to.
  ["GIT_TRACE GIT_TRACE2 GIT_TRACE_PERFORMANCE GIT_TRACE_SETUP", /^(?:[012]?|true|false)$/],
  ["GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM", /^\/dev\/null$/],
  ["PYTHONWARNINGS", /^(?:ignore|default|error|always|once)(?:::\w+)?$/],
  ["PAGER GIT_PAGER MANPAGER AWS_PAGER GH_PAGER SYSTEMD_PAGER BAT_PAGER PSQL_PAGER", PAGER],
  ["EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR", EDITOR],
  ["BROWSER GIT_ASKPASS SSH_ASKPASS SUDO_ASKPASS", /^(?:|true|false)$/],
  ["GIT_EXTERNAL_DIFF RUSTC_WRAPPER LESSOPEN LESSCLOSE PROMPT_COMMAND BASH_ENV LD_PRELOAD CDPATH", /^$/],
  ["GIT_SSH_COMMAND GIT_SSH RSYNC_RSH", SSH_COMMAND],
  ["NODE_OPTIONS", NODE_OPTIONS],
];

const valuesByName = new Map(
  SAFE_VALUES.flatMap(([names, values]) => [...createWordSet(names)].map((name) => [name, values] as const)),
);

/**
 * Whether the environment variable `name` is known not to change what a program runs, loads, writes or contacts.
 * `value` is null if it is not known until the command runs.
 */
export function isSafeVariable(name: string, value: string | null): boolean {
  const values = valuesByName.get(name);
  return values === ANY_VALUE || (values !== undefined && value !== null && values.test(value));
}

/** The prefixes and suffixes that tools reserve for their settings. */
const TOOL_SETTING =
  /^(?:(?:GIT|GH|LD|DYLD|XDG|SSH|SSL|GPG|NODE|NPM|YARN|PNPM|BUN|DENO|COREPACK|PIP|UV|POETRY|CONDA|CARGO|GEM|BUNDLE|JAVA|JDK|MAVEN|GRADLE|DOTNET|DOCKER|COMPOSE|CONTAINER|HELM|AWS|AZURE|CLOUDSDK|TF|ANSIBLE|HOMEBREW|CURL|OPENSSL|SYSTEMD|DBUS|CODEX|PKG_CONFIG)_|npm_config_|PYTHON.|PERL.|RUBY.|RUST.|KUBE.|LESS|GO(?:PATH|ROOT|BIN|ENV|PROXY|TOOLCHAIN|CACHE)$|PG[A-Z]+$)|[A-Z](?:PATH|FLAGS)$|_(?:HOME|OPTS|OPTIONS|PROXY|proxy)$/;
const STANDARD_VARIABLES = createWordSet(
  "SHELL ENV TMPDIR TEMP TMP DISPLAY CC CXX GZIP BZIP2 XZ_OPT ZIPOPT UNZIP TAPE MANOPT GNUPGHOME VIRTUAL_ENV HISTFILE",
);

/** Whether users' environments may export `name`, so that a plain assignment to it reaches programs. */
export function mayBeExported(name: string): boolean {
  return STANDARD_VARIABLES.has(name) || TOOL_SETTING.test(name);
}
