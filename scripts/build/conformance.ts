import { build } from "esbuild";

/** The suite and the demo, bundled so that an installed package can run them without their sources. */
export async function buildConformance(): Promise<void> {
  await build({
    entryPoints: [
      { in: "conformance/runner/main.ts", out: "conformance" },
      { in: "conformance/runner/worker.ts", out: "conformance-worker" },
      { in: "conformance/demo/main.ts", out: "demo" },
    ],
    bundle: true,
    splitting: true,
    chunkNames: "conformance-[hash]",
    platform: "node",
    target: "node26",
    format: "esm",
    outdir: "dist",
    outExtension: { ".js": ".mjs" },
    // msw looks for a browser's storage, which makes a current Node print a warning.
    define: { localStorage: "undefined" },
    external: ["vitest", "@lydell/node-pty"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    logLevel: "warning",
  });
}
