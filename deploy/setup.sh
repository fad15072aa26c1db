# shellcheck shell=bash
# What the scripts in deploy/ and .ci/ share. Source it. FLOCKD_BUILD moves the build folder.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
export FLOCKD_BUILD=${FLOCKD_BUILD:-$root/build}
FLOCKD_BUILD=$(realpath -m "$FLOCKD_BUILD")

# CMake options that compile each target as one file, which is quickest for a build made only once.
# shellcheck disable=SC2034
unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON)

say() { printf '== %s\n' "$*" >&2; }

# install_packages GROUP...: installs what is missing of these groups of packages.txt.
install_packages() {
  local group package missing=()
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get; it needs the equivalents of $root/deploy/packages.txt"
    return
  fi
  while read -r group package; do
    [[ " $* " == *" $group "* ]] || continue
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done <"$root/deploy/packages.txt"
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o Acquire::Retries=3
    -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [CMAKE OPTION]...
configure() {
  # Set this way, the generator leaves alone a folder that was configured with another.
  # Debian's Python is the one that has the packages, whichever comes first on the PATH.
  CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S "$root" -DPython_EXECUTABLE=/usr/bin/python3 \
    --no-warn-unused-cli -B "$@" >&2
}

# compile FOLDER [TARGET]...
compile() {
  say "Building in $1"
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target} "${@:2}" >&2
}
