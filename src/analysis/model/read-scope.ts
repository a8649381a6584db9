/** An `--include` or `--exclude` option. The last one that matches a path decides. */
export interface PathFilter {
  glob: string;
  include: boolean;
  /** Applies to both if absent. */
  only?: "files" | "directories";
}

/** The lines that a search selects. */
export interface LineSearch {
  patterns: readonly string[];
  syntax: "fixed" | "basic" | "extended" | "perl";
  ignoreCase?: boolean;
  wholeWords?: boolean;
  invert?: boolean;
  /** The number of lines that are printed before and after each selected one. */
  contextLines?: number;
}

/** Which files below a path a program reads, and which of their lines it shows. By default, all of them. */
export interface ReadScope {
  skipsHidden?: boolean;
  /** It honours `.gitignore`, `.ignore` and `.rgignore`. */
  skipsIgnored?: boolean;
  /** It reads only what git tracks. */
  trackedOnly?: boolean;
  /** With `trackedOnly`, the pathspecs that limit it. */
  pathspecs?: readonly string[];
  /** It follows the links that it meets below the path. */
  followsLinks?: boolean;
  filters?: readonly PathFilter[];
  /** A file that matches no filter is not read. */
  requiresInclude?: boolean;
  /** An including filter also selects hidden and ignored files, as in ripgrep. */
  includeOverrides?: boolean;
  /** It shows the content of compressed files. */
  decompresses?: boolean;
  /** Only files with such a line are read, as after `grep -l`. */
  containing?: LineSearch;
  /** Only these lines are shown. */
  lines?: LineSearch;
}
