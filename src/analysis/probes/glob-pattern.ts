import { matchesWildcard } from "../paths/wildcard.ts";

/** picomatch backtracks, in a time that grows with a power of the number of stars. */
const MAX_STARS = 4;

interface GlobSyntax {
  ignoreCase?: boolean;
  braces?: boolean;
}

/** Wildcards match a leading dot. Throws a `RangeError` if matching `pattern` could take too long. */
export async function compileGlob(
  pattern: string,
  { ignoreCase = false, braces = false }: GlobSyntax = {},
): Promise<(text: string) => boolean> {
  if (!/[[{\\/]/.test(pattern)) {
    const lowerCase = pattern.toLowerCase();
    return (text) => (ignoreCase ? matchesWildcard(lowerCase, text.toLowerCase()) : matchesWildcard(pattern, text));
  }
  if (pattern.split(/\*+/).length > MAX_STARS + 1) throw new RangeError(`More than ${MAX_STARS} stars in ${pattern}`);
  const { default: picomatch } = await import("picomatch");
  // picomatch reads parentheses and bars as regular expression syntax.
  return picomatch(pattern.replace(/[()|]/g, "\\$&"), {
    dot: true,
    nobrace: !braces,
    nocase: ignoreCase,
    noextglob: true,
    nonegate: true,
    posix: true,
  });
}
