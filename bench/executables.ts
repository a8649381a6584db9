import { resolve } from "node:path";

export const PATCHED = resolve("dist/codex/bin/codex.js");
export const STOCK = resolve("node_modules/@openai/codex/bin/codex.js");
export const PREFLIGHT = resolve("dist/preflight.cjs");
export const PEER = resolve("node_modules/cc-safety-net/dist/bin/cc-safety-net.js");

/** These are sent to real Codex, so each is harmless in a temporary test environment even if it ran. */
export const TYPICAL_COMMANDS = [
  "git status --short && git log --oneline -n 5",
  "grep -rn 'TODO' src | sort | head -40",
  "rm -rf build && mkdir build",
  "git push origin feature",
  "sed -i 's/throwaway/sample/' README.md && git diff --stat",
  "find src -name '*.js' -print0 | xargs -0 wc -l",
  'for f in src/*; do cp "$f" "$f.orig"; done',
  "tar -czf ../project.tgz src README.md",
];
