import { loadBundle } from "../platform/load-bundle.ts";
import type * as Gate from "./main.ts";

/** Called by the patched launcher. It returns only when the launcher should start the binary as it always does. */
export const takeOver: typeof Gate.takeOver = (...args) => loadBundle<typeof Gate>("gate").takeOver(...args);
