import { parse } from "acorn";

/** The bundles initialise acorn on the first call: see scripts/build/deferred-imports.ts. */
export const loadJavaScriptParser = () => parse;
