name: Test and package

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The oldest that Pleat supports. Scripts run on the Node that it brings.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
          cache-dependency-path: '**/package-lock.json'

      - name: Install a keychain, and allow Chromium's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends xvfb xauth gnome-keyring dbus-x11 libsecret-1-0
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci --no-audit --no-fund
      - run: npx install-electron

      - name: Static checks
        if: runner.os == 'Linux'
        run: |
          npm run format -- --check
          npm run lint
          npm run typecheck
      - name: Test, with a keychain and no skips
        if: runner.os == 'Linux'
        run: |
          .ci/with-keychain.sh npm test
          node .ci/no-skips.js
      - name: Test
        if: runner.os != 'Linux'
        run: npm test

      # A failed test should not hide whether packaging works.
      - name: Test the packages
        if: ${{ !cancelled() }}
        run: ${{ runner.os == 'Linux' && '.ci/with-keychain.sh' || '' }} npm run test:package
      - name: Package
        if: ${{ !cancelled() }}
        run: npm run package

      - uses: actions/upload-artifact@v4
        with:
          name: pleat-${{ runner.os }}
          path: dist/Pleat-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
