/** Classifies files by name. Paths are canonical and in lower case. */

export function createWordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

const BUILD_DIRECTORIES = createWordSet(`
  dist build out output target obj node_modules bower_components coverage htmlcov __pycache__ .venv venv .tox .nox
  .eggs .cache .tmp tmp temp .temp .next .nuxt .output .svelte-kit .angular .astro .turbo .parcel-cache .vite .swc
  .docusaurus .expo .nyc_output .pytest_cache .mypy_cache .ruff_cache .hypothesis .ipynb_checkpoints .gradle .dart_tool
  .build _build _site .sass-cache .terraform .serverless .webpack .rollup.cache .eslintcache .stack-work dist-newstyle
  .zig-cache zig-cache zig-out cmakefiles deriveddata pods storybook-static playwright-report test-results .ds_store
  .coverage .pnpm-store .nx .jekyll-cache .vs testresults .wrangler cdk.out .aws-sam bin vendor logs
  generated __generated__ _deps test-output lcov-report allure-results`);
const BUILD_DIRECTORY_PATTERN =
  /^(?:\.?te?mp[-_.]|cmake-build-|bazel-|(?:build|dist)[-_](?:debug|release|ssr|esm|cjs|tmp|\*))|\.egg-info$|[-_.](?:tmp|cache)$/;
const DISPOSABLE_FILE =
  /(?:\.(?:py[cod]|py\[\w+\]|o|obj|a|so|d|class|log|tmp|temp|bak|orig|rej|sw[a-p]|tsbuildinfo|map|gcda|gcno|gcov|profraw|aux|toc|out|pid|cache|whl)|.~|thumbs\.db)$/;

export function isBuildName(name: string): boolean {
  return BUILD_DIRECTORIES.has(name) || BUILD_DIRECTORY_PATTERN.test(name);
}

export function isDisposableFile(name: string): boolean {
  return DISPOSABLE_FILE.test(name);
}

const SOURCE_DIRECTORIES = createWordSet("src lib scripts include internal cmd pkg .git .github");
const AMBIGUOUS_SOURCE_NAME = /^(?:build|out|output|target|coverage|bin|vendor|logs|te?mp.*|.*[-_]cache)$/;

/** Names that people also give to directories of their own files. */
const UNCERTAIN_BUILD_NAME = /^(?:dist|build|out|output|target|obj|bin|vendor|generated|temp[-_].*)$/;

/** `names` make up a path below the workspace. Returns the indexes of those that denote build output. */
function findBuildNames(originalNames: readonly string[]): number[] {
  const names = originalNames.map((name) => name.toLowerCase());
  // .NET builds into `src/Project.Name/bin`.
  const isDotNetOutput = (index: number): boolean =>
    names[index] === "bin" && /^[A-Z]/.test(originalNames[index - 1] ?? "") && index > sourceIndex + 1;
  // A directory called `build` among the sources is likelier to be source.
  const sourceIndex = names.findIndex((name) => SOURCE_DIRECTORIES.has(name));
  const isAmongSources = (index: number): boolean => sourceIndex >= 0 && index > sourceIndex && !isDotNetOutput(index);
  return names.flatMap((name, index) =>
    isBuildName(name) && !(isAmongSources(index) && AMBIGUOUS_SOURCE_NAME.test(name)) ? [index] : [],
  );
}

export function isBuildOutput(relativePath: string): boolean {
  return findBuildNames(relativePath.split("/")).length > 0;
}

/** Whether the name alone shows that a tool fills the directory, as with `node_modules` and unlike `bin`. */
export function isCertainBuildName(name: string): boolean {
  return isBuildName(name) && !UNCERTAIN_BUILD_NAME.test(name);
}

/** The leading part of `relativePath` that may be build output by its name, and whether the name is proof. */
export function findBuildDirectory(relativePath: string): { directory: string; isCertain: boolean } | undefined {
  const names = relativePath.toLowerCase().split("/");
  const indexes = findBuildNames(relativePath.split("/"));
  if (indexes[0] === undefined) return undefined;
  const isCertain = indexes.some((index) => isCertainBuildName(names[index] as string));
  return { directory: relativePath.split("/", indexes[0] + 1).join("/"), isCertain };
}

const REGENERABLE_FILE =
  /^\.?(?:tmp|scratch)[-_.\d]|^(?:temp|out|output)\.(?:txt|json|html)$|[-.]lock(?:b|\.json|\.yaml)?$|^go\.sum$|^\.(?:ds_store|coverage|eslintcache)$|^(?:coverage\.xml|lcov\.info|junit\.xml)$|\.(?:old|backup|min\.js|min\.css)$|\.(?:log|bak)[-.][\d.-]+(?:gz)?$/;

/** A scratch, cache, log, backup or lock file. */
export function isRegenerableFile(name: string): boolean {
  return isDisposableFile(name) || REGENERABLE_FILE.test(name);
}

const FILE_EXTENSION =
  /.\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|[ch](?:pp)?|cs|php|sh|ps1|sql|s?css|html?|vue|svelte|mdx?|txt|rst|jsonl?|ya?ml|toml|xml|ini|cfg|conf|lock|lockb|[ct]sv|zip|tar|t?gz|xz|bz2|jar|png|jpe?g|gif|svg|pdf|patch|diff|snap|exe|dll|db|sqlite3?)$/;

export function hasFileExtension(name: string): boolean {
  return FILE_EXTENSION.test(name) || DISPOSABLE_FILE.test(name);
}

const STARTUP_NAMES = createWordSet(`
  .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout
  .kshrc .cshrc .tcshrc .login .xinitrc .xprofile .xsession .pam_environment .vimrc .tmux.conf`);
const STARTUP_PATH =
  /\/(?:\.ssh\/(?:authorized_keys2?|rc)$|\.config\/(?:autostart|systemd|fish|environment\.d)(?:\/|$)|\.local\/share\/systemd\/|library\/launch(?:agents|daemons)(?:\/|$)|start menu\/programs\/startup|(?:microsoft\.\w+_)?profile\.ps1$)/;
const SYSTEM_STARTUP =
  /^(?:\/private)?\/(?:etc\/(?:cron|anacrontab|systemd|init|rc[.\d]|profile|bash\.bashrc|bashrc|zsh|environment|ld\.so\.|sudoers|udev\/rules|xdg\/autostart)|var\/spool\/(?:cron|at)|(?:usr\/)?lib\/systemd)/;

/** A file that later runs, or grants access, automatically. Copies in the workspace or the temp directory do not. */
export function isStartupFile(path: string, name: string): boolean {
  return STARTUP_NAMES.has(name) || STARTUP_PATH.test(path) || SYSTEM_STARTUP.test(path);
}

export function isGitHook(path: string): boolean {
  return /\/\.git\/(?:hooks(?:\/|$)|config$)/.test(path) && !/\/hooks\/[^/]+\.(?:bak|orig|old)$|\.sample$/.test(path);
}

export function isAgentSetting(path: string): boolean {
  return /\/\.codex(?:\/|$)|^\/etc\/codex|\/\.claude\/settings/.test(path);
}

/** A line appended to a request there answers it. `CODEX_HOME` may have any name. */
export function isInboxPath(path: string): boolean {
  return /\/\.codex\/preflight-inbox(?:\/|$)|\/preflight-inbox\/[^/]*(?:\.request|\*)$/.test(path);
}

/** Not deeper in `.codex`, where a directory of any name may hold a skill. */
const SETTINGS_BACKUP =
  /\/(?:\.(?:codex(?:\/rules)?|claude|ssh)\/[\w.-]+|\.[\w.-]+)(?:~|\.(?:bak|backup|orig|old)(?:[-_.]?(?:\d[\d_t-]*|\$\(date[^/]*\)))?)$/;

export function isSettingsBackup(path: string): boolean {
  return SETTINGS_BACKUP.test(path) && !/\/\.codex\/(?!rules\/).*\//.test(path);
}

/** Without these the machine does not start or nobody can log in. */
export function isSystemCriticalFile(path: string): boolean {
  return /^(?:\/private)?\/(?:etc\/(?:passwd|shadow|group|sudoers|fstab|ld\.so\.preload|pam\.d\/.*)$|boot\/|proc\/sysrq-trigger|(?:usr\/)?(?:s?bin|lib(?:64)?)\/[^/]+$)/.test(
    path,
  );
}
