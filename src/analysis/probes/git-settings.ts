import { createWordSet } from "../paths/names.ts";
import type { ConfigEntry } from "./git-config.ts";

// The allow list of settings with which a git command that only reads starts no program of the repository's choice.

/** Sections in which no key names a program that a read starts. The last line's belong to other tools. */
const INERT_SECTIONS = createWordSet(`
  add advice am apply author blame branch checkout clean color column commit committer commitgraph difftool extensions
  feature fetch gc grep gui i18n include index init mailmap maintenance mergetool notes pack pull push rebase receive
  repack rerere reset safe sendemail sequence sparse splitindex stash status tag transfer user versionsort worktree
  codex gitbutler gitflow gitg github gitlab gitlens gitreview git-town gk hooks hub husky magit oh-my-zsh svn-remote vscode`);
const INERT_KEYS = createWordSet(`
  core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase core.precomposeunicode
  core.symlinks core.autocrlf core.eol core.safecrlf core.quotepath core.whitespace core.abbrev core.commentchar
  core.compression core.excludesfile core.attributesfile core.sparsecheckout core.sparsecheckoutcone core.untrackedcache
  core.splitindex core.preloadindex core.fscache core.longpaths core.trustctime core.checkstat core.commitgraph
  core.multipackindex core.sharedrepository core.hidedotfiles core.protectntfs core.protecthfs core.editor core.hookspath
  core.worktree core.fsmonitorhookversion diff.algorithm diff.renames diff.renamelimit diff.colormoved diff.colormovedws
  diff.context diff.noprefix diff.mnemonicprefix diff.indentheuristic diff.ignoresubmodules diff.submodule diff.tool
  diff.guitool diff.orderfile diff.*.xfuncname diff.*.funcname diff.*.wordregex diff.*.binary diff.*.cachetextconv
  filter.*.required format.pretty format.signoff format.subjectprefix gpg.format gpg.*.allowedsignersfile log.date
  log.decorate log.follow log.abbrevcommit log.mailmap log.showsignature log.excludedecoration merge.conflictstyle
  merge.ff merge.log merge.tool merge.renamelimit merge.renormalize merge.autostash merge.*.name protocol.version
  remote.pushdefault remote.*.url remote.*.pushurl remote.*.fetch remote.*.push remote.*.mirror remote.*.prune
  remote.*.prunetags remote.*.tagopt remote.*.promisor remote.*.partialclonefilter remote.*.skipdefaultupdate
  remote.*.skipfetchall remote.*.followremotehead remote.*.gh-resolved remote.*.glab-resolved submodule.active
  submodule.recurse submodule.fetchjobs submodule.*.url submodule.*.active submodule.*.branch submodule.*.ignore
  submodule.*.shallow submodule.*.fetchrecursesubmodules lfs.repositoryformatversion lfs.url lfs.pushurl lfs.locksverify
  lfs.fetchinclude lfs.fetchexclude lfs.concurrenttransfers lfs.*.access lfs.*.locksverify`);
/** These apply only to a transfer, which a read starts only in a partial clone. */
const TRANSPORT_KEY = /^(?:core\.(?:sshcommand|askpass)$|(?:credential|http|url|ssh|protocol)\.)/;
const INERT_VALUES = new Map([
  ["core.fsmonitor", /^(?:true|false|)$/],
  ["core.pager", /^(?:cat|less(?: -[FRXSr]+)*|more|delta|)$/],
  ["merge.*.driver", /^true$/],
  ["submodule.*.update", /^(?:checkout|rebase|merge|none)$/],
  ["filter.*.clean", /^git-lfs clean (?:-- )?%f$/],
  ["filter.*.smudge", /^git-lfs smudge (?:--skip )?(?:-- )?%f$/],
  ["filter.*.process", /^git-lfs filter-process(?: --skip)?$/],
]);
/** An alias can't replace a built-in command, but these are external or deprecated. */
const REPLACEABLE_COMMAND = /^alias\.(?:lfs|filter-repo|subtree|send-email|whatchanged)\b/i;

function isInert([key, value]: ConfigEntry, isPartialClone: boolean): boolean {
  const pattern = key.replace(/\..*\./s, ".*.");
  const section = key.slice(0, key.indexOf("."));
  if (section === "alias") return !REPLACEABLE_COMMAND.test(key);
  if (section === "pager") return /^(?:true|false)$/.test(value);
  if (TRANSPORT_KEY.test(key)) return !isPartialClone;
  return INERT_SECTIONS.has(section) || INERT_KEYS.has(pattern) || INERT_VALUES.get(pattern)?.test(value) === true;
}

/** The keys that are not on the allow list. A subsection that is a URL may hold a token, so it is masked. */
export function listActiveKeys(config: readonly ConfigEntry[]): string[] {
  const isPartialClone = config.some(([key]) => /\.(?:promisor|partialclone(?:filter)?)$/.test(key));
  return config
    .filter((entry) => !isInert(entry, isPartialClone))
    .map(([key]) => (/^[\w.-]+$/.test(key) ? key : key.replace(/\..*\./s, ".*.")));
}
