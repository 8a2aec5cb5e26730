#!/usr/bin/env bash
# Runs a command beside a real, empty keychain on a session bus of its own.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME=$scratch XDG_RUNTIME_DIR=$scratch PLEAT_TEST_KEYCHAIN=1

# shellcheck disable=SC2016
dbus-run-session -- sh -ec '
  printf test | HOME=$XDG_DATA_HOME gnome-keyring-daemon --unlock --components=secrets >/dev/null
  "$@"
' sh "$@"
