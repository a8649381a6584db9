import { basename, resolve } from "node:path";

const isSourceFile = basename(import.meta.dirname) === "platform";

/** A bundle in dist/ is one directory below the package; this source file, which tests import, is two. */
export const packageRoot: string = resolve(import.meta.dirname, isSourceFile ? "../.." : "..");
