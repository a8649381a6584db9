import { delimiter, isAbsolute } from "node:path";

/**
 * The entries of `searchPath` that a repository cannot plant a program in. A relative or empty entry depends on the
 * working directory, so it is always dropped; `isTrusted` decides on the rest.
 */
export function listTrustedDirectories(
  isTrusted: (directory: string) => boolean,
  searchPath: string = process.env.PATH ?? "",
): string[] {
  return searchPath.split(delimiter).filter((directory) => isAbsolute(directory) && isTrusted(directory));
}
