import type { LineSearch, PathFilter, ReadScope } from "../../model/read-scope.ts";
import type { Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";

/** The files of ripgrep's common types. Any other type is assumed to match every file. */
const TYPE_GLOBS = new Map(
  Object.entries({
    "c cpp": "*.{c,h,cc,hh,cpp,hpp,cxx,hxx,inl,in,cats}",
    csharp: "*.cs",
    css: "*.{css,scss}",
    go: "*.go",
    html: "*.{htm,html,ejs}",
    java: "*.{java,jsp,jspx,properties}",
    "js vue": "*.{js,jsx,cjs,mjs,vue}",
    kotlin: "*.{kt,kts}",
    "md markdown": "*.{md,mdx,markdown,mdown,mdwn,mkd,mkdn}",
    "py python": "*.{py,pyi}",
    rust: "*.rs",
    swift: "*.swift",
    "ts typescript": "*.{ts,tsx,cts,mts}",
  }).flatMap(([types, glob]) => types.split(" ").map((type) => [type, glob])),
);

function getSyntax(invocation: ProgramInvocation): LineSearch["syntax"] {
  if (invocation.hasOption("-F") || invocation.program.endsWith("fgrep")) return "fixed";
  if (invocation.hasOption("-P") || /^(?:rg|ag|ack|pcre)/.test(invocation.program)) return "perl";
  return invocation.hasOption("-E") || invocation.program.endsWith("egrep") ? "extended" : "basic";
}

function countContextLines(invocation: ProgramInvocation): number {
  if (invocation.hasOption("-# -W")) return Number.MAX_SAFE_INTEGER;
  const counts = invocation
    .getOptionValues("-A -B -C --after-context --before-context")
    .map(({ text }) => Number(text));
  return counts.reduce((maximum, count) => Math.max(maximum, Number.isNaN(count) ? Number.MAX_SAFE_INTEGER : count), 0);
}

/** The lines that a program of the grep family selects; `undefined` if they may be any. */
export function describeSearch(invocation: ProgramInvocation, patterns: readonly Value[]): LineSearch | undefined {
  const spansLines = invocation.hasOption("--passthru --multiline --null-data --not") || invocation.program === "agrep";
  const isKnown = patterns.length > 0 && patterns.every(({ known, glob }) => known && !glob);
  if (
    spansLines ||
    !isKnown ||
    invocation.hasOption("-f") ||
    (invocation.hasOption("-v") && invocation.hasOption("-x -w -i -S"))
  )
    return undefined;
  const texts = patterns.map(({ text }) => text);
  const isSmartCase = invocation.hasOption("-S") || invocation.program === "ag";
  return {
    patterns: texts,
    syntax: getSyntax(invocation),
    ignoreCase:
      invocation.hasOption("-i -y") || (isSmartCase && !texts.some((text) => /[A-Z]/.test(text.replace(/\\./g, "")))),
    wholeWords: invocation.hasOption("-w"),
    invert: invocation.hasOption("-v"),
    contextLines: countContextLines(invocation),
  };
}

/** The path filters in argument order. An unknown glob includes everything or excludes nothing. */
function listFilters(invocation: ProgramInvocation): PathFilter[] {
  return invocation.parsed.parsedOptions.flatMap(({ option: { spellings }, values: [value] }): PathFilter[] => {
    const name = spellings.find((spelling) => /^--(?:i?glob|include|exclude(?:-dir)?)$/.test(spelling));
    if (!name || !value) return [];
    const isGlob = name.endsWith("glob");
    const include = isGlob ? !value.text.startsWith("!") : name === "--include";
    if (!value.known) return include ? [{ glob: "*", include }] : [];
    if (isGlob) return [{ glob: value.text.replace(/^!/, ""), include }];
    // Only the shell expands braces for grep.
    return [
      { glob: value.text.replace(/[{}]/g, "\\$&"), include, only: name.endsWith("dir") ? "directories" : "files" },
    ];
  });
}

/** The files that a recursive search reads. */
export function describeTraversal(invocation: ProgramInvocation): ReadScope {
  const filters = listFilters(invocation);
  if (invocation.program !== "rg") {
    const skipsByDefault = invocation.program === "ag" && !invocation.hasOption("-u");
    return {
      filters,
      requiresInclude: filters.find(({ only }) => only === "files")?.include,
      followsLinks: invocation.hasOption("-R"),
      skipsHidden: skipsByDefault && !invocation.hasOption("--hidden"),
      skipsIgnored: skipsByDefault && !invocation.hasOption("-U"),
    };
  }
  const unrestrictedCount = invocation.parsed.parsedOptions.filter(({ option }) =>
    option.spellings.includes("-u"),
  ).length;
  const types = invocation.getOptionValues("--type");
  const typeGlobs = invocation.hasOption("--type-add") ? [] : types.flatMap(({ text }) => TYPE_GLOBS.get(text) ?? []);
  const hasOnlySourceTypes = types.length > 0 && typeGlobs.length === types.length;
  if (hasOnlySourceTypes)
    filters.unshift(...typeGlobs.map((glob) => ({ glob, include: true, only: "files" as const })));
  return {
    filters,
    requiresInclude: filters.some(({ include }) => include),
    includeOverrides: true,
    followsLinks: invocation.hasOption("--follow"),
    // A type selects hidden files too.
    skipsHidden:
      !invocation.hasOption("--hidden") && unrestrictedCount < 2 && (types.length === 0 || hasOnlySourceTypes),
    skipsIgnored: !invocation.hasOption(
      "-u --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --ignore-file",
    ),
  };
}

/** The read scope of an archiver or a recursive copy that accepts `--exclude`. */
export function describeExclusions(invocation: ProgramInvocation, followsLinks: boolean): ReadScope {
  const excluded = invocation.hasOption("--include --filter")
    ? []
    : invocation.getOptionValues("--exclude").filter(({ known }) => known);
  const globs = [...excluded.map(({ text }) => text), ...(invocation.hasOption("--exclude-vcs") ? [".git"] : [])];
  // In these globs, `*` also matches `/`.
  const filters = globs.map((glob) => ({ glob: glob.replace(/^\*\/|\/\*$/g, ""), include: false }));
  return { filters, followsLinks };
}

/** The read scope of a filter such as `zcat`, or of `rg -z`. */
export function describeDecompression(invocation: ProgramInvocation): ReadScope | undefined {
  const decompresses =
    /^(?:[gblx]?z|zstd|lz4)(?:cat|[ef]?grep|diff|less|more)$/.test(invocation.program) ||
    (invocation.program === "rg" && invocation.hasOption("--search-zip"));
  return decompresses ? { decompresses } : undefined;
}
