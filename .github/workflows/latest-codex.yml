name: Latest Codex

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conform:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - name: Install and build
        run: npm ci
      - name: Patch the latest release
        run: node dist/preflight.cjs patch build latest --out "$RUNNER_TEMP/latest"
      - name: Run the suite on it
        id: suite
        run: >-
          node dist/preflight.cjs conform --codex "$RUNNER_TEMP/latest/dist/codex/bin/codex.js"
          --junit results/conformance.xml --html results/conformance.html
      - name: Upload the JUnit and HTML results
        if: ${{ !cancelled() && steps.suite.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: conformance-latest
          path: results/
          if-no-files-found: error
