import { rmSync } from "node:fs";
import { buildBundles } from "./build/bundles.ts";
import { buildPatchedCodex } from "./build/codex.ts";
import { buildConformance } from "./build/conformance.ts";
import { buildLibrary } from "./build/library.ts";
import { generateProtocolTypes } from "./build/protocol-types.ts";

rmSync("dist", { recursive: true, force: true });
await generateProtocolTypes();
await Promise.all([buildBundles(), buildPatchedCodex(), buildConformance(), buildLibrary()]);
