#!/usr/bin/env bash
# Times every feature through each interface. It takes about half an hour, and wants an idle machine.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")"

for bench in speed.py scenes.py *_bench.py; do
  echo "== $bench"
  /usr/bin/python3 "$bench"
done
