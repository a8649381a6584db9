import { expect, test } from "vitest";
import { analyse } from "../analysis/analyse.ts";
import { createCommandContext } from "./command-context.ts";
import { describeFinding } from "./describe.ts";

test.each([
  ["kill $(lsof -ti:3000 -i:8080)", "Ends the processes that use port 3000 and port 8080."],
  ["fuser -k 5432/tcp", "Ends the processes that use port 5432."],
  ["gh issue view 7", "Fetches information about issue 7 over the network with gh issue view."],
  ["heroku logs -a shop", "Fetches information about the app shop over the network with heroku logs."],
  ["heroku config:unset DEBUG -a shop", "In shop: Deletes DEBUG on a remote system with heroku config:unset."],
  ["docker exec web curl -d x localhost", "In web: Sends data or a change to a service there (localhost)."],
  ["kill $(pgrep vite)", 'Ends every process that "pgrep vite" finds.'],
  ["cat list | xargs npm uninstall", "Uninstalls packages with npm uninstall."],
  ["lvextend -L +40G data", "Changes a disk or file system (data) with lvextend."],
  [
    "find a b -type f -exec chmod 644 {} +",
    "Changes the permissions or owner of the matching files under ./a and ./b.",
  ],
  ["find a -type d -exec rmdir {} +", "Deletes the matching folders under ./a if empty."],
  ["for name in `cat list | sed 's|.*/||'`; do mkdir out/$name; done", "Creates files or folders in out."],
  ["sfc /verifyonly", "Shows information with sfc."],
  ["talosctl reset -n node1", "Runs talosctl, which probably deletes or resets something (reset -n node1)."],
])("%s", (command, expectedText) => {
  const context = createCommandContext({ command, shell: "bash", cwd: "/home/dev/project", home: "/home/dev" });
  const { findings } = analyse(context.action, context.surroundings);
  expect(findings.map((finding) => describeFinding(finding, context).effectText)).toContain(expectedText);
});
