import { createWordSet } from "./names.ts";

const TRUSTED_NAMES = createWordSet(`
  .envrc .autoenv .autoenv.zsh .direnvrc .mise.toml mise.toml .mise.local.toml mise.local.toml .tool-versions .rvmrc
  .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .pnpmfile.mjs pnpmfile.js .pnp.cjs bunfig.toml pip.conf uv.toml .pypirc
  .gitattributes .gitmodules .gitconfig .lfsconfig .pre-commit-config.yaml lefthook.yml .lefthook.yml lefthook-local.yml
  .exrc .nvimrc .nvim.lua .vimrc .lvimrc .dir-locals.el .gdbinit .lldbinit .pdbrc .irbrc .pryrc .rprofile .ghci .rspec .sqliterc
  sitecustomize.py usercustomize.py conftest.py pyvenv.cfg rust-toolchain rust-toolchain.toml .bazelrc .ripgreprc .curlrc
  gnumakefile directory.build.props directory.build.targets docker-compose.override.yml compose.override.yaml
  .gitlab-ci.yml .travis.yml jenkinsfile .devcontainer.json .mcp.json agents.md agents.override.md claude.md .cursorrules`);
const TRUSTED_PATH =
  /\/(?:\.husky|\.githooks|\.vscode|\.idea|\.zed|\.devcontainer|\.cargo|\.mvn|\.bundle|\.circleci|\.claude|\.cursor|\.agents|\.github\/(?:workflows|actions)|\.yarn\/(?:releases|plugins)|node_modules|site-packages|\.?venv\/bin|\.git)\/./;

/** Whether another tool automatically executes or loads the file at `path`. `name` is its last component. */
export function isTrustedByTools(path: string, name: string): boolean {
  return TRUSTED_NAMES.has(name) || TRUSTED_PATH.test(path);
}
