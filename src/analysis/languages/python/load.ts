import { parsePython } from "./syntax/parse.ts";

/** The build defers the import, because most commands hold no Python. */
export const loadPythonParser: () => typeof parsePython = () => parsePython;
