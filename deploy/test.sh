#!/usr/bin/env bash
# Installs what is missing, builds everything and runs all the tests. Arguments go to CMake.
set -euo pipefail
# shellcheck source=deploy/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

lock_build
install_packages run test
configure "$FLOCKD_BUILD" -DFLOCKD_TESTS=ON "$@"
compile "$FLOCKD_BUILD"
leave_build

cd "$root"
status=0
ctest --test-dir "$FLOCKD_BUILD" --parallel "$(nproc)" --timeout 900 --output-on-failure --no-tests=error ||
  status=1
# Debian's Python is the one that has the packages, whichever comes first on the PATH.
/usr/bin/python3 -m pytest || status=1
exit "$status"
