/** Options that several git commands share. */

export const DIFF_OPTIONS = `-p|-u|--patch -s|--no-patch -U|--unified=? --output=overwrite --raw --patch-with-raw --patch-with-stat
  --indent-heuristic --minimal --patience --histogram --anchored= --diff-algorithm= --stat=? --stat-width= --stat-count=
  --stat-name-width= --stat-graph-width= --compact-summary --numstat --shortstat -X|--dirstat=? --dirstat-by-file=?
  --cumulative --summary --name-only --name-status --submodule=? --color=? --no-color --color-moved=? --color-moved-ws=
  --word-diff=? --word-diff-regex= --color-words=? --no-renames --check --ws-error-highlight= --full-index --binary
  --abbrev=? --no-abbrev -B|--break-rewrites=? -M|--find-renames=? -C|--find-copies=? --find-copies-harder -l= -S= -G=
  --diff-filter= --find-object= --pickaxe-all --pickaxe-regex -O=use --relative=? --no-relative -a|--text -[zRDrt]
  --ignore-cr-at-eol --ignore-space-at-eol -b|--ignore-space-change -w|--ignore-all-space --ignore-blank-lines
  -I|--ignore-matching-lines= --inter-hunk-context= -W|--function-context --exit-code -q|--quiet --ext-diff --no-ext-diff
  --textconv --no-textconv --ignore-submodules=? --src-prefix= --dst-prefix= --no-prefix --default-prefix --line-prefix=
  --cached|--staged --merge-base --no-index --ours --theirs --base --no-commit-id --root --irreversible-delete`;

export const REVISION_OPTIONS = `-# -n|--max-count= --skip= --since|--after= --until|--before= --author= --committer= --grep=
  --grep-reflog= --all-match --invert-grep -i|--regexp-ignore-case -E|--extended-regexp -F|--fixed-strings
  -P|--perl-regexp --merges --no-merges --min-parents= --max-parents= --first-parent --not --all --branches=? --tags=?
  --remotes=? --glob= --exclude= --reflog --stdin --cherry-mark --cherry-pick --cherry --left-only --right-only
  -g|--walk-reflogs --merge --boundary --simplify-by-decoration --full-history --dense --sparse --simplify-merges
  --ancestry-path=? --date-order --author-date-order --topo-order --reverse --no-walk=? --pretty=? --format= --oneline
  --abbrev-commit --no-abbrev-commit --encoding= --notes=? --no-notes --show-notes=? --show-signature --no-show-signature
  --relative-date --date= --parents --children --left-right --graph --count --objects --follow --decorate=? --no-decorate
  --decorate-refs= --decorate-refs-exclude= --source --mailmap --use-mailmap --full-diff -L= -[mc] --cc --diff-merges=
  --remerge-diff --disk-usage=? --timestamp --missing= --filter=`;

export const REF_FILTER_OPTIONS = `--contains=? --no-contains=? --merged=? --no-merged=? --points-at= --sort= --format= --color=?
  --no-color --column=? --no-column -i|--ignore-case --omit-empty`;

export const VERBOSITY_OPTIONS = "-q|--quiet -v|--verbose --progress --no-progress";

export const SIGNING_OPTIONS = "-S|--gpg-sign=? --no-gpg-sign --signoff --no-signoff";

export const MERGE_OPTIONS = `${VERBOSITY_OPTIONS} ${SIGNING_OPTIONS} --continue --abort --skip --quit -e|--edit --no-edit --commit --no-commit
  --ff --no-ff --ff-only --squash --no-squash -s|--strategy= -X|--strategy-option= --stat -n|--no-stat --log=? --no-log
  --autostash --no-autostash --allow-unrelated-histories --no-verify --verify --verify-signatures --rerere-autoupdate
  --cleanup= --allow-empty --empty= --keep-redundant-commits`;

export const TRANSFER_OPTIONS = `${VERBOSITY_OPTIONS} -[46] --depth= --deepen= --shallow-since= --shallow-exclude= --filter= -j|--jobs=
  --tags --no-tags --recurse-submodules=? --no-recurse-submodules --upload-pack=shell --server-option=`;
