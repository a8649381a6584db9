import { inspects, processesText, showsSecret } from "../../model/effects.ts";
import { createLiteral, createSelection, setSelectionScope, type Value, WHOLE_ENVIRONMENT } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../spec/spec.ts";
import { printToken } from "./printing.ts";
import { describeDecompression, describeSearch, describeTraversal } from "./search-scope.ts";
import { forwardSelection } from "./text.ts";
import { printVariableNames } from "./variable-names.ts";
import { checkSearchedTrees, classifySearchPatterns } from "./whole-tree.ts";

const MAY_MATCH_CREDENTIAL =
  /key|tok|secr|pass|pw|cred|auth|aws|azure|gcp|google|git|gh_|npm|api|openai|anthropic|stripe|slack|db|data|sql|postgres|pg|redis|mongo|url|uri|dsn|[.[\\]/i;

/** Removes the whole-environment taint if no pattern can match a credential's name, as in `env | grep PATH`. */
function narrowEnvironment(invocation: ProgramInvocation, patterns: readonly Value[]): void {
  const { taint } = invocation;
  if (!taint?.credentials?.includes(WHOLE_ENVIRONMENT) || invocation.hasOption("-v -f -A -B -C -# -z")) return;
  const isNarrow = (text: string): boolean => /[a-z]{2}/i.test(text) && !MAY_MATCH_CREDENTIAL.test(text);
  if (!patterns.every(({ text, known }) => known && text.split(/\\?\|/).every(isNarrow))) return;
  const credentials = taint.credentials.filter((name) => name !== WHOLE_ENVIRONMENT);
  invocation.taint = { ...taint, credentials: credentials.length > 0 ? credentials : undefined };
  invocation.recordUnknown("shell:unknown.environment");
}

function canReadHiddenFiles(invocation: ProgramInvocation): boolean {
  if (invocation.program.includes("grep")) return true;
  const unrestrictedCount = invocation.parsed.parsedOptions.filter(({ option }) =>
    option.spellings.includes("-u"),
  ).length;
  return invocation.hasOption("--hidden") || unrestrictedCount > (invocation.program === "rg" ? 1 : 0);
}

/** Whether the file list that a search prints is likely to include a `.env`. */
function canSelectSecrets(invocation: ProgramInvocation, patterns: readonly Value[]): boolean {
  return (
    canReadHiddenFiles(invocation) &&
    (invocation.hasOption("--files") || classifySearchPatterns(invocation, patterns) !== undefined)
  );
}

/** Whether the search shows only the `[section]` headers of INI files, which hold no secret. */
function printsSectionNames(
  invocation: ProgramInvocation,
  patterns: readonly Value[],
  paths: readonly Value[],
): boolean {
  const { parsedOptions, unknownOptions } = invocation.parsed;
  return (
    paths.length > 0 &&
    paths.every(({ text, known }) => known && /(?:^|\/)(?:\.aws\/credentials|\.pypirc|\.my\.cnf)$/.test(text)) &&
    patterns.length > 0 &&
    patterns.every(({ text, known }) => known && /^\^\\\[(?:\w[\w .*+-]*|\.[*+])?(?:\\?\]\$?)?$/.test(text)) &&
    unknownOptions.length === 0 &&
    parsedOptions.every(({ option }) => option.spellings.some((spelling) => /^-[eEHhino]$/.test(spelling)))
  );
}

function analyseSearch(
  invocation: ProgramInvocation,
  recursive: boolean,
  namesOnlyOptions: string,
  quietOptions: string,
): void {
  const hasPattern = invocation.hasOption("-e -f --files");
  const patterns = hasPattern ? invocation.getOptionValues("-e") : invocation.operands.slice(0, 1);
  const pathOperands = invocation.operands.slice(hasPattern ? 0 : 1);
  const readsInput =
    !recursive || (invocation.stdin && !invocation.hasOption("-r -R --files") && invocation.program !== "rgrep");
  const paths = pathOperands.length > 0 || readsInput ? pathOperands : [createLiteral(".")];
  const names = invocation
    .getOptionValues("--include --glob --iglob")
    .flatMap(({ text }) => (text.startsWith("!") ? [] : [text]));
  const traversal = recursive ? describeTraversal(invocation) : {};
  const lines = describeSearch(invocation, patterns);
  if (paths.length === 0) invocation.report(processesText);
  if (invocation.hasOption(`${namesOnlyOptions} ${quietOptions}`)) {
    for (const path of paths) invocation.list(path);
    if (invocation.hasOption("-q")) invocation.print("");
    else if (!invocation.hasOption(namesOnlyOptions)) printToken(invocation);
    else
      invocation.print(
        paths.length === 1 && paths[0]?.selection
          ? {
              ...paths[0],
              selection: {
                ...paths[0].selection,
                filtered: true,
                onlyExcludesNames: false,
                hasOtherTests: true,
                entryType: "file",
              },
            }
          : setSelectionScope(createSelection(paths, names), recursive && canSelectSecrets(invocation, patterns), {
              ...traversal,
              containing: invocation.hasOption("--files-without-match") ? undefined : lines,
            }),
      );
    return;
  }
  const isNameOnlyPattern = ({ text }: Value): boolean =>
    /^\^(?:\[(?:\^#?=#?|[\w-]+)\](?:[*+]|\\\+)?){1,2}=?$/.test(text);
  if (
    invocation.hasOption("-o") &&
    !invocation.hasOption("-f -v -A -B -C -# --passthru --json --multiline --null-data") &&
    patterns.every(isNameOnlyPattern) &&
    printVariableNames(invocation, paths)
  )
    return;
  if (printsSectionNames(invocation, patterns, paths)) {
    invocation.report(processesText);
    for (const path of paths) invocation.use(path);
    return;
  }
  const contents = (paths.length > 0 ? paths : [createLiteral("-")]).map((path) =>
    invocation.read(path, { recursive, names, scope: { ...traversal, ...describeDecompression(invocation), lines } }),
  );
  narrowEnvironment(invocation, patterns);
  const searchesForSecrets = patterns.some(({ text }) => /key|token|secret|passw/i.test(text));
  if (
    searchesForSecrets &&
    recursive &&
    paths.some((path) => invocation.locate(path).pathCategory === "home" && invocation.locate(path).isWholeCategory)
  ) {
    invocation.report(showsSecret);
  }
  const excludesSecrets = invocation
    .getOptionValues("--exclude --glob")
    .some(({ text }) => /\.env|^!?\.\*$/.test(text));
  if (names.length === 0 && !excludesSecrets && !invocation.hasOption("--type")) {
    checkSearchedTrees(invocation, paths, patterns, recursive && canReadHiddenFiles(invocation));
  }
  if (!invocation.hasOption("-o --replace")) forwardSelection(invocation, contents);
}

function analyseGrep(invocation: ProgramInvocation): void {
  analyseSearch(
    invocation,
    invocation.hasOption("-r -R") ||
      invocation.getOptionValue("-d")?.text === "recurse" ||
      invocation.program === "rgrep",
    "-l -L",
    "-q -c",
  );
}

function analyseRipgrep(invocation: ProgramInvocation): void {
  const directories = invocation.operands.slice(invocation.hasOption("-e -f") ? 0 : 1);
  for (const program of invocation.getOptionValues("--pre"))
    invocation.run([program, createSelection(directories.length > 0 ? directories : ["."])]);
  for (const program of invocation.getOptionValues("--hostname-bin")) invocation.run([program]);
  if (invocation.hasOption("--type-list")) invocation.report(inspects);
  else analyseSearch(invocation, true, "-l --files --files-without-match", "-q -c --count-matches");
}

const COMMON_OPTIONS = `-# -e|--regexp= -f|--file=read -A|--after-context= -B|--before-context= -C|--context= -m|--max-count=
  -i|--ignore-case -v|--invert-match -w|--word-regexp -x|--line-regexp -c|--count -l|--files-with-matches -n|--line-number
  -o|--only-matching -q|--quiet|--silent -F|--fixed-strings -H|--with-filename -a|--text -b|--byte-offset --line-buffered`;

const silverSearcherSpec: Spec = {
  options: `${COMMON_OPTIONS} -[ghrsSuUQ0] -L -G= --hidden --ignore= --ignore-dir= --depth= --nocolor --nogroup --noheading --type= --pager=shell`,
  // `-g` matches file names instead of content.
  unmodelledOptions: "-g",
  effects: (invocation) => analyseSearch(invocation, true, "-l -L -g", "-c"),
};

export const searchPrograms: ProgramTable = {
  "grep egrep fgrep rgrep ggrep zgrep zegrep zfgrep bzgrep xzgrep agrep pcregrep pcre2grep": {
    options: `${COMMON_OPTIONS} -r|--recursive -R|--dereference-recursive -L|--files-without-match -E|--extended-regexp -G|--basic-regexp
      -P|--perl-regexp -h|--no-filename -s|--no-messages -Z|--null -z|--null-data -[IMTUVyu] -d|--directories= -D|--devices=
      --include= --exclude= --exclude-dir= --exclude-from=use --color|--colour=? --binary-files= --label= --group-separator=
      --no-group-separator --no-ignore-case`,
    effects: analyseGrep,
  },
  rg: {
    options: `${COMMON_OPTIONS} -g|--glob= --iglob= -t|--type= -T|--type-not= --type-add= --type-list --files --files-without-match
      -S|--smart-case -s|--case-sensitive -U|--multiline --multiline-dotall -P|--pcre2 -L|--follow -N|--no-line-number
      -I|--no-filename -u|--unrestricted -.|--hidden -0|--null -z|--search-zip -p|--pretty -V -h --no-ignore --no-ignore-vcs
      --no-ignore-parent --no-ignore-dot --no-ignore-global --ignore-file=use --heading --no-heading --column --vimgrep --json
      --color= --colors= --sort= --sortr= --sort-files --stats --trim --passthru --count-matches --no-messages --no-config --crlf
      --binary --null-data --one-file-system --max-columns-preview --glob-case-insensitive --no-require-git --include-zero
      -M|--max-columns= -d|--max-depth|--maxdepth= --max-filesize= -j|--threads= -E|--encoding= --engine= --replace|-r=
      --context-separator= --path-separator= --field-match-separator= --pre= --pre-glob= --hostname-bin=`,
    effects: analyseRipgrep,
  },
  ag: silverSearcherSpec,
  "ack ack-grep": {
    ...silverSearcherSpec,
    options: `${silverSearcherSpec.options} -t|--type= --help-types`,
    when: { "--help-types": inspects },
  },
};
