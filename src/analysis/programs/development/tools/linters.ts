import {
  changesDependencies,
  type Effect,
  inspects,
  processesText,
  readsRemote,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type RuleHandler, type Spec } from "../../../spec/spec.ts";
import { runsUnknown } from "../../../spec/unknown-program.ts";
import { clearsCache, editsManifest, installsPackages, storesLogin } from "../packages/effects.ts";
import { checksSources, editsSources, installsHooks, mayEditSources, readsSources, scaffolds } from "./effects.ts";
import { hasConfiguredFixes } from "./ruff-config.ts";

const getPathTargets = (invocation: ProgramInvocation): ReturnType<ProgramInvocation["toTarget"]>[] =>
  invocation.operands
    .filter(({ text }) => !text.startsWith("-"))
    // Go's package pattern `DIRECTORY/...` selects the directory's whole tree.
    .map((path) => invocation.toTarget({ ...path, text: path.text.replace(/\/\.{3}$/, "") }, "path"));

/** Files outside the workspace are rated like any other edit there. */
function analyseSourceRewrite(invocation: ProgramInvocation): void {
  const formatsStdin = invocation.operands.length === 1 && invocation.operands[0]?.text === "-";
  invocation.report(
    formatsStdin ? withWording(editsSources, "processesSource") : editsSources,
    getPathTargets(invocation),
  );
  for (const path of invocation.operands)
    if (!/^(?:workspace|temp|unknown)$/.test(invocation.locate(path).pathCategory)) invocation.edit(path);
}

const PRINTING_FORMATTER = /^(?:prettier|gofmt|goimports|gofumpt|shfmt|clang-format|autopep8|yapf|google-java-format)$/;

/** Without a check option, these formatters print the formatted source. */
function getCheckEffect(invocation: ProgramInvocation, effect: Effect): Effect {
  const printsSource =
    PRINTING_FORMATTER.test(invocation.program) &&
    !invocation.hasOption("--check -c -l -d --dry-run --list-different --diff");
  return printsSource ? withWording(effect, "printsFormatted") : effect;
}

const analyseSourceCheck: RuleHandler = (invocation) =>
  invocation.report(getCheckEffect(invocation, checksSources), getPathTargets(invocation));

/** Diagnostics quote source lines, so a secret operand counts as read. */
function analyseSourceRead(invocation: ProgramInvocation): void {
  const readsStdin = invocation.operands.length === 1 && invocation.operands[0]?.text === "-";
  invocation.report(readsStdin ? processesText : getCheckEffect(invocation, readsSources), getPathTargets(invocation));
  for (const path of invocation.operands) if (invocation.locate(path).isSecret) invocation.read(path);
}

/** With these, a linter prints its rules or settings and checks nothing. */
const QUERY_OPTIONS =
  "--print-config --dump-config --show-cops --type-list --errorlist --list-checks -list-checks --list-rules";

/** A tool that only checks, unless one of `fixOptions` is present. */
function defineLinter(fixOptions: string, options = ""): Spec {
  return {
    otherOptions: "switch",
    options: `--config= ${options}`.trim(),
    effects: analyseSourceCheck,
    when: { [fixOptions]: analyseSourceRewrite, "--init": scaffolds, [QUERY_OPTIONS]: runsUnknown },
  };
}

/** A tool that rewrites files, unless one of `checkOptions` is present. */
function defineFormatter(checkOptions: string, options = ""): Spec {
  return {
    otherOptions: "switch",
    options: `--config= ${options}`.trim(),
    effects: analyseSourceRewrite,
    when: { [checkOptions]: analyseSourceCheck },
  };
}

/** An operand may be a path, a subcommand or an option's value, so none is named. */
function analyseProjectCheck(invocation: ProgramInvocation): void {
  const selectsInput = invocation.operands.some(({ text }) => text !== ".");
  invocation.report(selectsInput ? withWording(checksSources, "checksSelected") : checksSources);
}

/** A tool that checks the project's code, unless one of `otherModeOptions` is present. */
function defineProjectChecker(otherModeOptions = ""): Spec {
  return {
    otherOptions: "switch",
    options: "--output-file|--junit-xml=overwrite",
    effects: analyseProjectCheck,
    when: {
      "--init": scaffolds,
      "--alter": editsSources,
      [`${QUERY_OPTIONS} --config-set ${otherModeOptions}`.trim()]: runsUnknown,
    },
  };
}

const RUFF_OPTIONS = `--config= --isolated -q|--quiet -s|--silent -v|--verbose -n|--no-cache --preview --target-version= --exclude=
  --extend-exclude= --force-exclude --line-length= --stdin-filename= --diff -V|--version`;

const ruffCheckSpec: Spec = {
  options: `--select= --ignore= --extend-select= --extend-ignore= --output-format= -o|--output-file=overwrite --statistics
    --fix --fix-only --no-fix --unsafe-fixes --show-fixes --add-noqa --exit-zero --show-files --show-settings --fixable= -w|--watch`,
  effects: (invocation) =>
    !invocation.hasOption("--diff") &&
    (invocation.hasOption("--fix --fix-only --add-noqa") || hasConfiguredFixes(invocation))
      ? analyseSourceRewrite(invocation)
      : analyseSourceRead(invocation),
};

const READ_ONLY_LINTER_OPTIONS = `-[xa] -e|--exclude= -f|--format= -S|--severity= -o|--enable= -P|--source-path= -c|--config=use -d=
  --trusted-registry= --strict --color=? --ignore= --no-color --external-sources --max-line-length=`;

export const linters: ProgramTable = {
  "eslint oxlint stylelint standard xo markdownlint markdownlint-cli2 tslint": defineLinter(
    "--fix",
    "-c= -f|--format= --ext= --rule= --max-warnings= --ignore-pattern= --ignore-path= --global= --plugin= --parser= --env= --cache-location= -o|--output-file=overwrite",
  ),
  prettier: defineLinter(
    "--write",
    "-w|--write --ignore-path= --parser= --log-level= --plugin= --trailing-comma= --print-width= --tab-width=",
  ),
  biome: {
    commands: {
      "check lint format ci": defineLinter("--write --fix --apply --apply-unsafe"),
      "init migrate": acceptAnyOptions(scaffolds),
      "rage version explain": defineRead(),
    },
  },
  ruff: {
    options: RUFF_OPTIONS,
    // It also takes settings inline, such as `fix = true`.
    unmodelledOptions: "--config",
    commands: {
      check: ruffCheckSpec,
      format: {
        options: "--check --range=",
        effects: analyseSourceRewrite,
        when: { "--check --diff": analyseSourceRead },
      },
      "rule config linter version": defineRead("--all"),
      clean: clearsCache,
    },
  },
  "black isort": {
    options: `--check|--check-only --diff --color -q|--quiet -v|--verbose -l|--line-length= -t|--target-version= -S --fast
      --exclude= --extend-exclude= --include= --config=use --preview --profile= --skip= --settings-path=use --code= -c`,
    effects: analyseSourceRewrite,
    when: {
      "--check --diff": analyseSourceRead,
      "--code": runsUnknown,
      // For isort this is `--check-only`, and for Black `--code`.
      "-c": runsUnknown,
    },
  },
  "gofmt goimports gofumpt shfmt": {
    options: "-w|--write -[ldse] -r= -i= -local= -ci -bn -sr -extra",
    effects: analyseSourceRead,
    when: { "-w": analyseSourceRewrite },
  },
  shellcheck: {
    options: `${READ_ONLY_LINTER_OPTIONS} -s|--shell=`,
    effects: analyseSourceRead,
    when: { "--list-optional": inspects },
  },
  "hadolint yamllint actionlint pyflakes pycodestyle": {
    options: `${READ_ONLY_LINTER_OPTIONS} -s`,
    effects: analyseSourceRead,
  },
  "clang-format": {
    options: "-i -n|--dry-run --Werror|-Werror --style|-style= --verbose --lines=",
    effects: (invocation) =>
      invocation.hasOption("-i") && !invocation.hasOption("--dry-run")
        ? analyseSourceRewrite(invocation)
        : analyseSourceRead(invocation),
    when: { "--dump-config": inspects },
  },
  "rustfmt stylua swiftformat scalafmt pint": defineFormatter(
    "--check --lint --test --dryrun",
    "--edition= --style-edition= --config-path=use --indent-type= --quote-style= --preset= --exclude= --mode=",
  ),
  "autopep8 yapf autoflake docformatter google-java-format": defineLinter(
    "-i --in-place --replace",
    "--max-line-length= --style=",
  ),
  pyupgrade: defineFormatter("--dry-run"),
  phpcbf: { ...defineFormatter("--dry-run", "--standard= --extensions= --bootstrap="), when: { "-i": runsUnknown } },
  rector: {
    commands: { "process p": defineFormatter("--dry-run", "--level="), "levels list list-rules": runsUnknown },
    ...defineFormatter("--dry-run", "--level="),
    operands: "text",
  },
  "php-cs-fixer": { commands: { fix: defineFormatter("--dry-run"), check: acceptAnyOptions(analyseSourceCheck) } },
  "rubocop standardrb": defineLinter(
    "-a -A -x --autocorrect --autocorrect-all --auto-correct --fix",
    "--only= --except= -f|--format= -o|--out=overwrite",
  ),
  "codespell typos": defineLinter(
    "-w --write-changes",
    "-S|--skip= -D|--dictionary= -I|--ignore-words= -L|--ignore-words-list= -C|--context= --exclude= --format=",
  ),
  "clang-tidy swiftlint ktlint tflint knip": defineLinter(
    "--fix -fix -F --format -w --write-changes",
    "-p= -checks= -list-checks --exclude=",
  ),
  "ansible-lint": defineLinter(
    "--fix --write",
    "-x|--skip-list= -w|--warn-list= -t|--tags= -r|--rules-dir= -c= -f|--format= --exclude=",
  ),
  "golangci-lint": {
    otherOptions: "value",
    commands: {
      run: defineLinter("--fix", "--timeout= -E= -D= -c="),
      fmt: analyseSourceRewrite,
      "version linters": inspects,
      cache: clearsCache,
    },
  },
  sqlfluff: {
    otherOptions: "value",
    commands: { "lint parse": analyseSourceCheck, "fix format": analyseSourceRewrite },
  },
  dprint: { otherOptions: "switch", commands: { check: analyseSourceCheck, fmt: analyseSourceRewrite } },
  [`pyright basedpyright ty pylint flake8 bandit vulture pydocstyle staticcheck phpstan psalm brakeman
    svelte-check vue-tsc commitlint cspell depcheck madge publint detekt`]: defineProjectChecker(),
  cppcheck: {
    ...defineProjectChecker(),
    options: "--enable= --std= -I= -j= --output-file=overwrite",
    effects: analyseSourceCheck,
  },
  mypy: defineProjectChecker("-c --command"),
  phpcs: defineProjectChecker("-i"),
  "govulncheck semgrep snyk osv-scanner": {
    ...acceptAnyOptions([withWording(checksSources, "checksSelected"), readsRemote], "text"),
    commands: {
      "auth login logout": storesLogin,
      monitor: [checksSources, updatesRemote],
      "fix wizard": [editsSources, readsRemote],
    },
    when: { "--docker -D": [runsUnknown, readsRemote] },
    also: { "--autofix": editsSources },
  },
  "npm-check-updates ncu": {
    ...acceptAnyOptions(readsRemote),
    also: { "-u --upgrade -i --interactive": editsManifest },
  },
  "pre-commit prek lefthook": {
    otherOptions: "switch",
    commands: {
      run: [checksSources, mayEditSources],
      "install uninstall": installsHooks,
      "install-hooks": installsPackages,
      autoupdate: changesDependencies,
      "clean gc": clearsCache,
      "validate-config sample-config": inspects,
    },
  },
  husky: acceptAnyOptions(installsHooks),
  "lint-staged": acceptAnyOptions(mayEditSources),
};
