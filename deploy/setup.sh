# shellcheck shell=bash
# What the scripts in deploy/ and .ci/ share. Source it. FLOCKD_BUILD moves the build folder.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
export FLOCKD_BUILD=${FLOCKD_BUILD:-$root/build}
FLOCKD_BUILD=$(realpath -m "$FLOCKD_BUILD")

say() { printf '== %s\n' "$*" >&2; }
fail() { say "$*" && exit 1; }

sudo=(sudo)
as_root() { if ((EUID == 0)); then "$@"; else "${sudo[@]}" "$@"; fi; }

# missing_packages GROUP...: lists what is not installed of these groups of packages.txt.
missing_packages() {
  local group package
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get; it needs the equivalents of $root/deploy/packages.txt"
    return
  fi
  while read -r group package; do
    [[ " $* " == *" $group "* || " $* " == *" ${group%/*} "* ]] || continue
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      echo "$package"
  done <"$root/deploy/packages.txt"
}

# install_packages GROUP...
install_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o Acquire::Retries=3
    -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# Waits until no other script is at work in the build folder, and then keeps the others out. The lock
# lasts until this shell has left the folder and the jobs that it started meanwhile have ended.
lock_build() {
  mkdir -p "$FLOCKD_BUILD"
  exec 9<"$FLOCKD_BUILD"
  flock --nonblock 9 || { say "Waiting for the build that is under way in $FLOCKD_BUILD" && flock 9; }
}
leave_build() { exec 9<&-; }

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
