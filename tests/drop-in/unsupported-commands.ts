/**
 * Command lines that would bypass the gate, by the name in its error message. Every address is a path that does not
 * exist.
 */
export const UNSUPPORTED_COMMANDS = {
  update: "update",
  "--remote": "exec --remote unix://missing.sock hi",
  "--cloud": "--cloud",
  "--ignore-rules": "exec --ignore-rules hi",
  "--ignore-user-config": "exec --ignore-user-config -c approvals_reviewer=command hi",
  "--listen": "app-server --listen unix://missing/a.sock",
  "--remote-control": "app-server --remote-control",
  "remote-control": "remote-control --no-daemon",
  "app-server daemon": "app-server daemon start",
  "app-server proxy": "app-server proxy",
  "debug app-server": "debug app-server send-message-v2 hi",
  "queue --resume": "queue --resume --thread none --message hi",
};
