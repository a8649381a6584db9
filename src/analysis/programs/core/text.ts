import { changesNoFile, inspects, processesText } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, mergeTaint, type Value } from "../../model/value.ts";
import { findReachedSecrets, reachesSecret } from "../../paths/reach.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { defineReadOnly, type ProgramTable, type RuleAction, type RuleHandler, type Spec } from "../../spec/spec.ts";
import { printToken } from "./printing.ts";
import { describeDecompression } from "./search-scope.ts";
import { printVariableNames } from "./variable-names.ts";
import { checkPrintedTrees } from "./whole-tree.ts";

/** Reads `paths`, or stdin if there are none. */
export function readInputs(invocation: ProgramInvocation, paths: readonly Value[] = invocation.operands): Value[] {
  // Without input, an unlisted option of a read-only filter may ask for help.
  const mayShowHelp =
    !invocation.stdin && invocation.parsed.specs[0]?.readOnly && invocation.parsed.unlistedOptions.length > 0;
  if (paths.length === 0) invocation.report(mayShowHelp ? changesNoFile : processesText);
  checkPrintedTrees(invocation, paths);
  const options = { scope: describeDecompression(invocation) };
  return (paths.length > 0 ? paths : [createLiteral("-")]).map((path) => invocation.read(path, options));
}

/** The files whose names are in the file `list`. */
export function readFileList(invocation: ProgramInvocation, list: Value): Value {
  const content = invocation.read(list);
  if (content.selection) return content;
  return createUnknownValue(list.text === "-" || list.content ? "$(stdin)" : `$(<${list.text})`, content.taint);
}

function getInputPaths(invocation: ProgramInvocation): readonly Value[] {
  const lists = invocation.getOptionValues("--files0-from");
  // An operand such as `+1` or `+4nr` is the obsolete form of `--key`.
  const operands = invocation.operands.filter(
    ({ text }) => invocation.program !== "sort" || !/^\+\d+(?:\.\d+)?[bdfgiMnr]*$/.test(text),
  );
  return [...operands, ...lists.map((list) => readFileList(invocation, list))];
}

const analyseTextFilter: RuleHandler = (invocation) => void readInputs(invocation);

/** For a filter that prints a subset of its input lines: a file selection on input remains one on output. */
export function forwardSelection(
  invocation: ProgramInvocation,
  [input, secondInput]: readonly Value[],
  filtered = true,
): void {
  if (!input?.selection || secondInput) return;
  invocation.print(
    filtered
      ? { ...input, selection: { ...input.selection, filtered, hasOtherTests: true, onlyExcludesNames: false } }
      : input,
  );
}

const selectLines: RuleHandler = (invocation) => forwardSelection(invocation, readInputs(invocation));
const reorderLines: RuleHandler = (invocation) =>
  forwardSelection(invocation, readInputs(invocation, getInputPaths(invocation)), false);

/** For a program that prints only counts or checksums, which expose no file content. */
export function summariseInputs(invocation: ProgramInvocation): void {
  const paths = getInputPaths(invocation);
  // With options and no input, it may run a benchmark or a self-test.
  const lacksInput = !invocation.stdin && invocation.parsed.parsedOptions.length > 0;
  if (paths.length === 0) invocation.report(lacksInput ? changesNoFile : processesText);
  for (const path of paths) if (path.text !== "-") invocation.list(path);
  printToken(invocation);
}

function analyseCat(invocation: ProgramInvocation): void {
  const contents = readInputs(invocation);
  if (invocation.parsed.parsedOptions.length > 0) return;
  const output = joinValues(contents);
  invocation.print(contents.length > 1 && !output.known ? { ...output, parts: contents } : output);
}

function analyseCut(invocation: ProgramInvocation): void {
  const namesOnly =
    invocation.getOptionValue("-d")?.text === "=" &&
    invocation.getOptionValue("-f")?.text === "1" &&
    !invocation.hasOption("--complement");
  if (namesOnly && printVariableNames(invocation, invocation.operands)) return;
  if (invocation.stdin?.isPlainToken && invocation.operands.length === 0) printToken(invocation);
  else analyseTextFilter(invocation);
}

function analyseTr(invocation: ProgramInvocation): void {
  const onlySeparators = invocation.operands.every(({ text }) => /^(?:\\[n0r]|\\000|\s)$/.test(text));
  invocation.report(processesText);
  if (invocation.stdin?.isPlainToken) printToken(invocation);
  else if (onlySeparators) forwardSelection(invocation, [invocation.read("-")], false);
}

/** The operands are `[INPUT [OUTPUT]]`. */
function analyseUniq(invocation: ProgramInvocation): void {
  const [input, output] = invocation.operands;
  const contents = readInputs(invocation, input ? [input] : []);
  if (output) invocation.overwrite(output);
  else forwardSelection(invocation, contents, false);
}

function analyseSplit(invocation: ProgramInvocation): void {
  const [input, prefix] = invocation.operands;
  readInputs(invocation, input ? [input] : []);
  if (!invocation.hasOption("--filter"))
    invocation.overwrite({
      ...joinValues([
        invocation.program === "csplit" ? (invocation.getOptionValue("-f") ?? "xx") : (prefix ?? "x"),
        "*",
      ]),
      glob: true,
    });
}

/** `envsubst` prints the variables referenced in stdin, restricted to those in its operand if it has one. */
function analyseEnvsubst(invocation: ProgramInvocation): void {
  const template = invocation.operands[0] ?? invocation.stdin;
  if (!template?.known) invocation.recordUnknown("shell:unknown.environment");
  for (const [, name = ""] of template?.known ? template.text.matchAll(/\$\{?(\w+)/g) : []) {
    invocation.taint = mergeTaint(invocation.taint, invocation.getVariable(name).taint);
  }
}

function analyseDiff(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-q")) summariseInputs(invocation);
  else if (invocation.hasOption("-r")) {
    const scope = { followsLinks: !invocation.hasOption("--no-dereference") };
    for (const path of invocation.operands) invocation.read(path, { recursive: true, scope });
  } else {
    analyseTextFilter(invocation);
    // Of a directory, it compares the files that are directly in it.
    const scope = { filters: [{ glob: "*", include: false, only: "directories" as const }] };
    const paths = invocation.operands.filter((path) => !invocation.locate(path).isSecret);
    const secrets = paths.flatMap((path) => findReachedSecrets(invocation.frame, path, true, scope));
    if (secrets.length > 0) invocation.report(reachesSecret, secrets);
  }
}

/** With `-n`, the operands are pairs of an input and an output, unless `-o` switches back. */
function analyseLineEndingConverter(invocation: ProgramInvocation): void {
  if (invocation.operands.length === 0) invocation.report(processesText);
  const hasPairs = invocation.args[0]?.text === "-n" && !invocation.hasOption("-o");
  for (const [index, path] of invocation.operands.entries()) {
    if (hasPairs) invocation[index % 2 === 0 ? "read" : "overwrite"](path);
    else invocation[invocation.hasOption("-i") ? "list" : "edit"](path);
  }
}

function defineFilter(options: string, effects: RuleAction = analyseTextFilter): Spec {
  return { options, effects };
}

const HEAD_TAIL_OPTIONS = "-# -n|--lines= -c|--bytes= -q|--quiet|--silent -v|--verbose -z|--zero-terminated";

export const textPrograms: ProgramTable = {
  "cat gcat": defineFilter(
    "-[AbeEnstTuv] --number --number-nonblank --squeeze-blank --show-all --show-ends --show-tabs",
    analyseCat,
  ),
  "head ghead": defineFilter(HEAD_TAIL_OPTIONS, selectLines),
  "tail gtail tailf": defineFilter(
    `${HEAD_TAIL_OPTIONS} -[fFr] --follow=? --retry --pid= -s|--sleep-interval=`,
    (invocation) =>
      forwardSelection(
        invocation,
        readInputs(
          invocation,
          invocation.operands.filter(({ text }) => !/^\+\d+$/.test(text)),
        ),
      ),
  ),
  tac: defineFilter("-[br] -s|--separator=", reorderLines),
  "sort gsort": defineFilter(
    `-[bdfgiMhnRrVcCmsuz] -k|--key= -t|--field-separator= -o|--output=overwrite -S|--buffer-size= -T|--temporary-directory=
    --reverse --unique --numeric-sort --human-numeric-sort --general-numeric-sort --version-sort --random-sort --ignore-case
    --stable --check=? --merge --zero-terminated --parallel= --sort= --debug --compress-program=shell --files0-from=`,
    reorderLines,
  ),
  uniq: defineFilter(
    `-c|--count -d|--repeated -D --all-repeated=? -i|--ignore-case -u|--unique -z -f|--skip-fields= -s|--skip-chars=
    -w|--check-chars= --group=?`,
    analyseUniq,
  ),
  shuf: {
    ...defineFilter(
      "-[rz] -e|--echo -i|--input-range= -n|--head-count= -o|--output=overwrite --random-source=use",
      selectLines,
    ),
    when: { "-e -i": processesText },
  },
  wc: defineFilter(
    "-c|--bytes -m|--chars -l|--lines -w|--words -L|--max-line-length --files0-from= --total=",
    summariseInputs,
  ),
  cut: defineFilter(
    "-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -[nszw] --complement --only-delimited --output-delimiter=",
    analyseCut,
  ),
  tr: {
    options: "-c|-C|--complement -d|--delete -s|--squeeze-repeats -[tu]",
    operandsAreData: true,
    effects: analyseTr,
  },
  nl: defineFilter(
    "-p -b|--body-numbering= -d= -f= -h= -i= -l= -n|--number-format= -s|--number-separator= -v= -w|--number-width=",
  ),
  paste: defineFilter("-d|--delimiters|--delimiter= -s|--serial -z"),
  join: defineFilter("-[iz] -a= -e= -j= -o= -t= -v= -1= -2= --header --check-order --nocheck-order", (invocation) => {
    // The field list of `-o` may span several words, and the last two operands are the files.
    readInputs(
      invocation,
      invocation.operands.filter(({ text }, index, all) => index >= all.length - 2 || !/^[12]\.\d+$/.test(text)),
    );
  }),
  comm: defineFilter("-[123iz] --check-order --nocheck-order --output-delimiter= --total"),
  column: defineFilter("-t|--table -[xnejJL] -s|--separator= -o|--output-separator= -c= -N= -R="),
  "fold fmt par": defineFilter("-# -[bcstu] -w|--width= -p= -g= --spaces"),
  "expand unexpand": defineFilter("-# -[ai] -t|--tabs="),
  pr: defineFilter(
    "-# -[acdfFJmrtT] -h= -l= -o= -w= -W= -s=? -n=? -S=? -e=? -D= --columns= --indent=",
    (invocation) => {
      // An operand such as `+2:5` is a page range.
      readInputs(
        invocation,
        invocation.operands.filter(({ text }) => !/^\+\d+(?::\d+)?$/.test(text)),
      );
    },
  ),
  od: defineFilter("-[abcdfhilosvx] -A|--address-radix= -j= -N|--read-bytes= -t|--format= -w|--width=? -S= --endian="),
  "hexdump hd": defineFilter("-[bcCdovx] -e= -f=read -n= -s="),
  strings: defineFilter("-# -[afow] -n|--bytes= -t= -e="),
  iconv: { ...defineFilter("-[cls] -f|--from-code= -t|--to-code= -o|--output=overwrite"), when: { "-l": inspects } },
  "rev tsort ul csvlook": defineReadOnly(analyseTextFilter),
  antiword: defineReadOnly(analyseTextFilter, "-i= -m= -w="),
  col: defineReadOnly(analyseTextFilter, "-l|--lines="),
  hexyl: defineReadOnly(analyseTextFilter, "-n|--length= -s|--skip="),
  csvstat: defineReadOnly(analyseTextFilter, "-c|--columns= -d|--delimiter="),
  "zcat gzcat bzcat xzcat lzcat zstdcat lz4cat": defineFilter("-[cdfqr]"),
  pv: {
    ...defineFilter("-[pterabnqlWcf] -s|--size= -L|--rate-limit= -N= -i= -d|--watchfd="),
    when: { "-d": inspects },
  },
  "colrm numfmt": { raw: true, operandsAreData: true, effects: processesText },
  envsubst: { raw: true, operandsAreData: true, effects: [processesText, analyseEnvsubst] },
  look: { options: "-[dfab] -t=", operands: ["text", "read"], effects: changesNoFile },
  bc: defineFilter("-[lqsw] -e= -f=read"),
  dc: defineFilter("-e= -f=script", (invocation) => {
    // `!` runs a shell command.
    const code = joinValues([
      ...invocation.getOptionValues("-e"),
      ...(invocation.hasOption("-e") && invocation.operands.length === 0 ? [] : readInputs(invocation)),
    ]);
    if (!code.known || /![^<>=]/.test(code.text)) invocation.recordUnknown("shell:unknown.code");
  }),
  "split csplit": defineFilter(
    `-# -[dexukszq] -a|--suffix-length= -b|--bytes= -C|--line-bytes= -l|--lines= -n|--number= -t= -p= -f|--prefix=
    --numeric-suffixes=? --additional-suffix= --verbose --filter=shell`,
    analyseSplit,
  ),
  "diff colordiff diff3 zdiff bzdiff": defineFilter(
    `-# -[abBcdeEilnNpstTuwyZ] -r|--recursive -q|--brief -U= -C= --unified=? --context=? -x|--exclude= -X|--exclude-from=use
    -I|--ignore-matching-lines= -W|--width= -F= -L|--label= --color=? --side-by-side --suppress-common-lines --new-file
    --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-case --strip-trailing-cr --no-dereference --text
    --report-identical-files --line-format= --old-line-format= --new-line-format= --unchanged-line-format= --from-file=read
    --to-file=read --changed-group-format= --unchanged-group-format= --old-group-format= --new-group-format= --speed-large-files`,
    analyseDiff,
  ),
  sdiff: defineFilter("-[abBilsWt] -w= -o|--output=overwrite"),
  cmp: defineFilter("-[bl] -s|--silent|--quiet -n= -i=", (invocation) =>
    invocation.hasOption("-b -l") ? analyseTextFilter(invocation) : summariseInputs(invocation),
  ),
  "less more most zless zmore bzless xzless": defineFilter(
    "-# -[cdeEfFgGiIJKmMnNqQrRsSuwX] -p|--pattern= -x= -P= -o|-O|--log-file=overwrite",
    (invocation) => {
      for (const { text } of invocation.operands) {
        if (!/^\+(?!(?:\d*[FGg]?|[/?][ -~]*)$)/.test(text)) continue;
        // The commands that run a shell are `!`, `#` and `|`.
        if (/^\+\w+$/.test(text)) invocation.recordUnknown("shell:unknown.option", { option: text });
        else invocation.checkCode(createUnknownValue(text));
      }
      readInputs(
        invocation,
        invocation.operands.filter(({ text }) => !text.startsWith("+")),
      );
    },
  ),
  "bat batcat": {
    ...defineFilter(
      `-[pnAPu] -l|--language= -r|--line-range= -H= --style= --theme= --color= --paging= --plain --number --pager=shell
      -L|--list-languages --list-themes`,
    ),
    when: { "-L --list-themes": inspects },
  },
  "md5sum md5 sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum crc32 xxhsum": defineFilter(
    "-[btzqrw] -c|--check -a|--algorithm= -l= -s= --tag --quiet --status --strict --ignore-missing --binary",
    summariseInputs,
  ),
  sum: defineFilter("-[rs] -o=", summariseInputs),
  "dos2unix unix2dos mac2unix fromdos todos": {
    options: "-[fkqvo] -n -i",
    effects: analyseLineEndingConverter,
  },
  tidy: {
    options: "-q|-quiet -i|-indent -e|-errors -m|-modify -w|-wrap= -config=use -o|-output|--output=overwrite",
    wordOptions: true,
    effects: analyseTextFilter,
    when: { "-m": (invocation) => invocation.operands.forEach((path) => void invocation.edit(path)) },
  },
  xmllint: {
    options:
      "--format --noout --xpath= --html --valid --schema=read --dtdvalid=read --noblanks --nonet --recover -o|--output=overwrite -[qie]",
    effects: analyseTextFilter,
  },
};
