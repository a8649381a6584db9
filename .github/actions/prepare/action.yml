name: Prepare the runner
description: Installs Node, zsh and bubblewrap, and lets Codex's sandbox start.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 26
        cache: npm
    - name: Install zsh and bubblewrap
      shell: bash
      run: sudo apt-get update && sudo apt-get install --yes zsh bubblewrap
    # Ubuntu 24.04 forbids them by default. Bubblewrap needs them, and so does the suite's private /etc.
    - name: Allow unprivileged user namespaces
      shell: bash
      run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
