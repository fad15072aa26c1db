#!/usr/bin/env bash
# Times every feature through each interface. It takes about half an hour on an idle machine.
set -euo pipefail
# shellcheck source=deploy/setup.sh
source "$(dirname "$(realpath "$0")")/../../deploy/setup.sh"

install_packages run test bench
configure "$FLOCKD_BUILD" -DFLOCKD_TESTS=ON
compile "$FLOCKD_BUILD" all optimize_bench

cd "$root/tests/bench"
for bench in *_bench.py scenes.py speed.py; do
  say "$bench"
  /usr/bin/python3 "$bench"
done
say optimize_bench
"$FLOCKD_BUILD/tests/optimize_bench" 15 rotated
