import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyse } from "../analysis/analyse.ts";
import { buildReport } from "./build.ts";
import { createCommandContext } from "./command-context.ts";
import { readNamespace } from "./text/catalogue.ts";

function analyseCommand(command) {
  const context = createCommandContext({ command, shell: "bash", cwd: "/home/dev/project", home: "/home/dev" });
  const facts = analyse(context.action, context.surroundings);
  return { facts, report: buildReport(facts, context) };
}

const listSentences = (command) => analyseCommand(command).report.effects.map(({ text }) => text);

const WORDING_CASES = [
  ["touch -d yesterday a.txt", "Updates the timestamps of a.txt, creating what is missing."],
  ["find src -type d -name old -delete", "Deletes the matching folders under ./src if empty."],
  ["built=$(date)", "Gets information with date."],
  ["rsync -a --ignore-existing src/ out", "Copies to ./out only the files that are not there yet."],
  ["rsync -a --remove-source-files src/ web:in", "Deletes the originals from ./src after copying them."],
  ["openssl x509 -in site.crt -noout -text", "Reads certificate data from site.crt."],
  ["code src/a.ts", "Opens src/a.ts in an editor."],
  ["tmux new -d -s web", "Starts a terminal session with tmux new."],
  ["openssl genrsa 2048", "Generates and outputs a key or certificate data with openssl genrsa."],
  ["http --offline example.org", "Builds an HTTP request with http and prints it."],
  [
    "find ~ -mtime -1 -exec grep x {} +",
    "Reads the matching files under /home/dev, which may include passwords and keys.",
  ],
  ["find src -name old -exec rm -r {} +", "Deletes files and folders named old under ./src, with everything inside."],
  ["find src -type d -name old | xargs rm -r", "Deletes folders named old under ./src, with everything inside."],
  ["find src -mtime +9 | xargs rm -r", "Deletes the matching files and folders under ./src, with everything inside."],
  ["find src -type d -mtime +9 | xargs rm -r", "Deletes the matching folders under ./src, with everything inside."],
  ["find ~ -maxdepth 1 -type f -delete", "Deletes the matching files under /home/dev."],
  [
    "find src | while read f; do : > $f.sum; done",
    "Writes a file for each match under ./src, wiping out any that has the same name.",
  ],
  ["gzip app.log", "Replaces app.log with compressed data."],
  ["gunzip app.log.gz", "Replaces app.log.gz with decompressed data."],
  ["rename s/a/b/ a.txt", "Renames a.txt."],
  ["nano a.txt", "Opens a.txt in an editor, which can change the content."],
  ["cp a.txt docs/old", "Writes to docs/old, replacing any file with the same name."],
  ["cp src/*.js lib", "Writes lib/*.js, replacing any file with the same name."],
  ["cp -i a.txt b.txt", "Writes to b.txt, and asks before replacing a file."],
  ["mv -b a.txt b.txt", "Writes to b.txt, and keeps a backup of any file that it replaces."],
  ["mv -n a.txt /srv/in", "Writes to /srv/in, without replacing any file."],
  ["cp a.txt /tmp/in", "Writes to /tmp/in, and may replace a temporary file of the same name."],
  ["fallocate -l 1M disk.img", "Reserves disk space for disk.img."],
  ["truncate -s 4K a.bin", "Changes the size of a.bin, which can discard content."],
  ["shred a.txt", "Destroys the content of a.txt."],
  ["mksigner --out a.key", "Points a program to a.key, where passwords, keys or tokens may be kept."],
  ["eject -i on", "Ejects a disc or drive, or changes how it ejects, with eject."],
  ["chisel server", "Runs chisel, which can connect this machine to others through a tunnel."],
  ["openvpn --genkey", "Generates a secret key with openvpn, and shows or saves it."],
  ["kill -STOP 4242", "Sends a signal with kill (4242), which may pause or end a process."],
  ["touch -c a.txt", "Updates the timestamps of a.txt."],
  ["age -d -o a.txt a.age", "Decrypts data into a file with age."],
  ["tmux send-keys -t dev C-c", "Types into a running terminal with tmux send-keys."],
  ["clear", "Runs clear without changing files."],
  ["virsh undefine web", "Removes the definition of a virtual machine with virsh undefine (web)."],
  ["sfc /scannow", "Can check and replace the system files of Windows with sfc."],
  ["docker compose up --dry-run", "May fetch information over the network with docker compose up."],
  ["gh run download 12", "Downloads data with gh run download (workflow run 12)."],
  ["pip download flask", "Downloads packages with pip download (flask)."],
  ["dpkg -i a.deb", "Installs packages with dpkg (a.deb)."],
  ["git mv a.txt b.txt", "Moves or renames files with git mv (a.txt and b.txt)."],
  ["git rm --cached a.txt", "Stops tracking a.txt in git, and leaves the files as they are."],
  ["git branch -m draft final", "Renames a local branch to final."],
  ["git revert abc123", "Undoes the changes of earlier commits with git revert."],
  ["git lfs push origin topic", "Uploads data with git lfs push."],
  ["gh issue create --web", "Opens a form in the web browser with gh issue create."],
  ["gh alias set --shell up ./up.sh", "Saves a shell command for later use with gh alias set (./up.sh)."],
  ["gh repo create demo --public", "Creates a public repository with gh repo create (demo)."],
  ["gh release upload v2 app.zip", "Publishes app.zip with gh release upload."],
  ["git clone backup.bundle", "Copies from the repository at backup.bundle."],
  ["hg init demo", "Creates a repository with hg init."],
  ["jj status", "Looks at the repository's files or history with jj status."],
  ["git rm -r docs/", "Deletes the tracked files in ./docs with git rm."],
  ["git apply --cached fix.patch", "Marks changes for the next commit."],
  ["git checkout-index --all", "Writes tracked files that are missing, with git checkout-index."],
  ["git config --edit", "Opens git's settings in an editor."],
  ["git send-email fix.patch", "Sends commits or patches by email with git send-email."],
  ["git instaweb --local", "Accepts connections from this machine with git instaweb."],
  ["git reauthor --all", "Rewrites the repository's history with git reauthor."],
  ["git lfs install", "Makes a change on this machine with git lfs install."],
  ["cmake -S . -B out", "Prepares the project's build with cmake."],
  ["ctest -N", "May run the project's code with ctest."],
  ["corepack disable", "May change packages or tools on this machine with corepack disable."],
  ["conda run -n lab pytest", "Uses the selected environment through conda run."],
  ["pip wheel lxml", "May download, build or update packages with pip wheel (lxml)."],
  ["npm ci --ignore-scripts", "Downloads and installs packages with npm ci, with install scripts turned off."],
  ["npm ci --ignore-scripts --no-ignore-scripts", "Downloads and installs packages with npm ci."],
  ["pnpm outdated --filter web", "Fetches information over the network with pnpm outdated."],
  ["bun create acme/starter", "Uses the template acme/starter, which may be downloaded and may run its own code."],
  ["bun feedback thanks", "Sends feedback to the tool's developers with bun feedback."],
  ["conda remove -n lab --all --keep-env", "Uninstalls every package in an environment with conda remove (lab)."],
  ["lint-staged", "May reformat or fix the project's files with lint-staged."],
  ["black -", "Formats the code on its input with black."],
  ["cmake --install build --prefix out", "Installs the build output into the chosen folder with cmake."],
  ["mix ecto.create", "Creates the project's database with mix ecto.create."],
  ["pnpm pack", "Creates a package archive with pnpm pack."],
  ["mamba deactivate", "Changes which environment is active with mamba deactivate."],
  ["do-release-upgrade", "May download, build or change packages with do-release-upgrade."],
  ["cargo update", "Updates the project's dependencies with cargo update."],
  ["java -jar tool.jar", "Runs code with java."],
  ["cc -c a.c", "Compiles or processes code with cc."],
  [
    "aws sqs delete-message --queue-url jobs",
    "Deletes something on a remote system with aws sqs delete-message (jobs).",
  ],
  ["pass insert mail", "Changes a store of secrets with pass insert."],
  ["gpg --card-status", "Runs gpg, which may show a password, key or decrypted data."],
  ["systemctl edit web", "Changes the state or settings of a service with systemctl edit (web)."],
  ["timedatectl set-ntp off", "Changes the system's settings with timedatectl set-ntp off."],
  ["docker save web", "Exports an image or container with docker save."],
  ["kcat -C -t orders", "Reads from a message broker with kcat (orders)."],
  ["kcat -P -t orders", "Writes to a message broker with kcat (orders)."],
  ["virsh snapshot-revert web", "Resets a virtual machine to a snapshot with virsh snapshot-revert (web)."],
  ["colima restart", "Restarts a virtual machine or local cluster with colima restart."],
  ["minikube tunnel", "Sets up or changes a virtual machine, cluster or its tools with minikube tunnel."],
  ["logrotate app.conf", "Rotates log files with logrotate, which may delete old ones."],
  ["xdotool search --name Mail click 1", "Can type, click and read windows in your applications with xdotool."],
  ["fsck /dev/sdb1", "Checks a file system with fsck, and may repair it (/dev/sdb1)."],
  ["tar -uf a.tar b.txt", "Adds files to the end of the archive a.tar."],
  ["unzip -n a.zip -d out", "Unpacks an archive into ./out."],
  ["ls | cpio -pd out", "Copies files into ./out."],
  ["gzip -r logs", "Replaces the files in ./logs with compressed data."],
  ["gunzip -r logs", "Replaces the compressed files in ./logs with decompressed data."],
  ["gunzip a.tgz", "Creates a.tar."],
  ["ls | sed s/a/b/ | xargs make", "Runs tasks of the project."],
  ["ps | grep vite | cut -c1-5 | xargs kill", "Ends every process that an earlier command finds."],
  ["yq write -i a.yaml name value", "Changes a.yaml."],
  ["$ ls", 'Runs "$".'],
  ["zip a.zip b.txt", "Adds files to the archive a.zip, replacing members with the same names."],
  ["dbt seed", "Changes the project's database with dbt seed."],
  ["aws-vault remove work", "Deletes stored data with aws-vault remove (work)."],
];

test.each(WORDING_CASES)("%s", (command, expectedText) => {
  expect(listSentences(command)).toContain(expectedText);
});

/** Each line of a `.sentences` file is `COMMAND :: TEXT`, with further ` :: TEXT`. A leading `!` forbids the text. */
const SENTENCE_FILES = globSync("src/**/*.sentences").map((path) => [
  path,
  readFileSync(path, "utf8")
    .split(/\r?\n/)
    .filter((line) => /^[^#\s]/.test(line))
    .map((line) => line.split(" :: ")),
]);

test.each(SENTENCE_FILES)("%s", (_path, cases) => {
  for (const [command, ...texts] of cases) {
    const { risk_reasons, effects, scope, consequences } = analyseCommand(command).report;
    const actual = [...risk_reasons, ...effects.map(({ text }) => text), ...scope.uncertain, ...consequences].join(" ");
    expect(texts, command).not.toEqual([]);
    for (const text of texts) {
      if (text.startsWith("!")) expect.soft(actual, command).not.toContain(text.slice(1));
      else if (text.startsWith("Scope:")) expect.soft(["Scope:", ...scope.known].join(" "), command).toBe(text);
      else expect.soft(actual, command).toContain(text);
    }
  }
});

test("every wording has a test case", () => {
  const producedWordings = [...WORDING_CASES, ...SENTENCE_FILES.flatMap(([, cases]) => cases)].flatMap(([command]) =>
    analyseCommand(command).facts.findings.flatMap(({ wording }) => wording ?? []),
  );
  expect(new Set(producedWordings)).toEqual(new Set(Object.keys(readNamespace("en", "wordings"))));
});

test.each([
  // The value of an unlisted option is not a name.
  ["cargo add --registry mirror serde", "Updates the project's dependencies with cargo add (serde)."],
  ["eslint --parser espree a.js", "Checks a.js with eslint."],
  ["julia -t 4 fit.jl", "Runs the code in fit.jl."],
  ["taskkill /s build7 /pid 42", "In build7: Ends the process 42."],
  ["uv add --marker linux flask", "Downloads and installs packages with uv add."],
  // A word that may be an operand stays if it is the only one, or if it would be deleted or sent to.
  ["useradd -m kim", "Adds a user account (kim) to the machine."],
  ["mount --bind /a /b", "Attaches a file system or changes how it is attached (/a and /b)."],
  ["npm uninstall --odd left right", "Uninstalls left and right with npm uninstall."],
  ["rm --odd-name left right", "Deletes ./left and ./right."],
  ["curl -d x --odd-key left right", "Sends data or a change to left and right."],
  // A deletion names a cloud resource only if that is what it deletes.
  ["doctl k c d staging", "Deletes a whole cluster with doctl k c d (staging)."],
  ["aws iam delete-role --role-name ci", "Deletes ci on a remote system with aws iam delete-role."],
  [
    "pnpm prune --dry-run",
    "Unless --dry-run prevents it: Uninstalls packages that the project does not need, with pnpm prune.",
  ],
  ["lsof -i :3000 | awk '{print $2}' | xargs kill", "Ends the processes that use port 3000."],
  ["find logs -print0 | sort --files0-from=-", "Reads the matching files under ./logs."],
  ["wget https://example.org", "Creates index.html."],
  ["curl -X DELETE https://example.org", "Asks example.org to delete /."],
  ["stat -f %z a.txt", "Looks at a.txt without showing the content of files."],
  ["cat $(which tool)", "Reads /usr/bin/tool (an assumed location)."],
  ["rsync -a web:/srv/site .", "Writes to ./site, replacing any file with the same name."],
  ["rsync --rsync-path='sudo rsync' a.txt web:", "In web: Uses administrator rights through sudo."],
  ["su $OWNER -c ls", "Acts as the user $OWNER through su."],
  ["screen -S web -X quit", "Closes a terminal (web) and ends the programs in it."],
  ["screen -x web -X stuff 'rm a.txt'", "Deletes a.txt."],
  ["ls *.log | entr cat /_", "Reads the matching files under /home/dev/project."],
  ["objdump -s a.out", "Reads a.out."],
  ["pr +3:4 a.txt", "Reads a.txt."],
  ["w3m -dump page.html", "Reads page.html."],
  ["rsync -R src/a.js web:/srv", "In web: Writes /srv/src/a.js, replacing anything already there."],
  ["find . -exec scp {} web:/srv/{} ';'", "In web: Writes files in /srv, replacing any file with the same name."],
  ["cp -r src lib/", "Writes to lib/src, replacing any file with the same name."],
  ["cp --backup=none a.txt b.txt", "Writes b.txt, replacing anything already there."],
  ["cp --parents src/a.js lib", "Writes lib/src/a.js, replacing anything already there."],
  ["find src -name '*.js' -exec ln {} /srv/links ';'", "Creates files or folders in /srv/links."],
  ["find src | xargs rm -f", "Deletes the matching files under ./src."],
  [
    "find src -name '*.js' -exec rm {}\\;",
    "Only if find's syntax error is fixed: Deletes files named *.js under ./src.",
  ],
  ["find src -type f -exec cp {} {}.$$ ';'", "Writes files in ./src, replacing any file with the same name."],
  ["mktemp --suffix .js", "Creates /tmp/tmp.XXXXXX.js (the Xs are random)."],
  ["kill $(head -1 $(ls $(cat a)/*.pid))", "Ends one or more processes with kill."],
  ["mkdir logs/$(date +%Y)", 'Creates "/home/dev/project/logs/$(date +%Y)".'],
  ["kubectl cordon left right", "Changes a remote system with kubectl cordon (left and right)."],
  ["docker tag web web:2", "Sets up or changes web:2 with docker tag."],
  ["docker create web", "Sets up or changes container resources with docker create."],
  ["widget delete -h", "Runs widget."],
  ["az logout", "Changes local settings with az logout."],
  ["dig @192.0.2.1 example.org", "Looks up example.org on the network with dig."],
  ["docker rm web api", "Removes the containers web and api with docker rm."],
  ["sg staff -c 'rm a.txt'", "Deletes a.txt."],
  ["launchctl asuser 501 rm a.txt", "Deletes a.txt."],
])("%s", (command, expectedText) => {
  expect(listSentences(command)).toContain(expectedText);
});

test.each([
  "xargs rm",
  "find . -execdir git add a.txt ';' -execdir touch a.txt ';'",
  "find . -execdir touch a.txt ';'",
  "find . -exec mkdir ../copy/{} ';'",
])("the report on %s has no placeholder", (command) => {
  const { effects, scope } = analyseCommand(command).report;
  expect(scope.uncertain).toContain("Some names or paths are not known until the command runs.");
  expect([...effects.map(({ text }) => text), ...scope.uncertain].join(" ")).not.toMatch(/\{\}|\$\(/);
});

test.each([
  ["find src -type f -name old | xargs rm -rf", "Deletes files named old under ./src."],
  ["find /proc -maxdepth 1 -exec basename {} ';' | xargs kill", "Ends every process that an earlier command finds."],
  [
    "ls | sed s/a/b/ | xargs -I % touch /srv/%.done",
    "Updates the timestamps of files in /srv, creating what is missing.",
  ],
  ["find src -name '*.c' -exec csh -c 'rm $1' {} ';'", "Deletes files named *.c under ./src."],
  ["scp a.txt web:~/in/", "In web: Writes ~/in/a.txt, replacing anything already there."],
  ["find src -type d -exec chmod 755 {} +", "Changes the permissions or owner of the matching folders under ./src."],
  ["find src -type d -empty -delete", "Deletes the matching folders under ./src if empty."],
  ["find src -path '*/old/*' -delete", "Deletes the matching files under ./src."],
  ["find src -name keep -o -delete", "Deletes the matching files under ./src."],
  ["find src -name a.c -print -o -name b.c -print | xargs rm", "Deletes files named a.c and b.c under ./src."],
  ["find src -exec test -s {} ';' -print | xargs rm", "Deletes the matching files under ./src."],
  ["find src -type f -execdir sed -i s/a/b/ {} +", "Changes the matching files under ./src."],
  ["find src -type d -exec mkdir /srv/{} ';'", "Creates files or folders in /srv."],
  ["cat pairs.txt | xargs -n2 mv", "Writes to paths chosen at run time, replacing any file with the same name."],
  ["rm $(<list.txt)", "Deletes the paths listed in list.txt."],
  ["ssh $(cat conf/host) true", 'Logs in to the address that "cat conf/host" prints.'],
  [
    "for f in a*; do mv $f $(echo $f | tr a b); done",
    'Writes to the paths that "echo $f | tr a b" prints, replacing any file with the same name.',
  ],
  ["find src -type d | xargs grep -rl old | xargs rm", "Deletes the matching files under ./src."],
  ["nix build", "May download or build packages with nix build."],
  ["swapoff /dev/sdb2", "Turns swap space on or off with swapoff (/dev/sdb2)."],
  ["borg prune --list -d 3", "Discards snapshots, backups or saved states with borg prune."],
  ["fping -g 10.1.0.0/28", "Tests the connection to 10.1.0.0/28 with fping."],
  ["ping 2001:db8::1", "Tests the connection to 2001:db8::1 with ping."],
  ["mkdir /srv/d{1..999}", "Creates /srv/d{1..999}."],
  ["' ls'", 'Runs " ls".'],
  ["tools/script", "Runs the code in tools/script."],
  ["mkdir /srv/$(date +%Y) && rm a.txt", "Deletes a.txt."],
])("%s has an exact sentence and no false one", (command, expectedText) => {
  expect(listSentences(command)).toContain(expectedText);
  expect(listSentences(command).join(" ")).not.toMatch(/typescript|information with date/);
});

test.each([
  ["ping $HOST_NAME", ["The value of the variable HOST_NAME is not known."]],
  ["echo $1", ["The value of $1 is not known until the command runs."]],
  ["find . -depth 1 -! -name a", []],
])("%s lists each unknown once", (command, expectedUnknowns) => {
  expect(analyseCommand(command).report.scope.uncertain).toEqual(expectedUnknowns);
});

test.each([
  ["chmod g+s shared", "it sets the special setuid or setgid permission"],
  ["chmod 2777 shared", "it opens the files to other users"],
])("%s has its own risk reason", (command, expectedReason) => {
  expect(analyseCommand(command).report.risk_reasons).toEqual([expectedReason]);
});

test("a read of higher risk does not deny a change of lower risk", () => {
  expect(analyseCommand("pbpaste; mkdir out").report.consequences).toEqual([
    "Any new files stay until you remove them.",
  ]);
});

test("a selection is not said to affect a whole directory", () => {
  expect(analyseCommand("find ~ -name core -delete").report.risk_reasons).toEqual([
    "it affects files in a home folder",
  ]);
});

test("the output of a filter is one unknown", () => {
  expect(analyseCommand("ls | sed s/a/b/ | xargs cat").report.scope.uncertain).toEqual([
    "What sed prints is not known until the command runs.",
  ]);
});

test("a low change comes before a low read in the summary", () => {
  expect(analyseCommand("cp -n a.txt b.txt").report.summary).toBe("Creates b.txt. Reads a.txt.");
});
