# shellcheck shell=bash
# Sourced by the scripts: the project's root, and installing what a fresh Debian 12 lacks.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# What the program alone is built with.
program_packages=(g++ libtinyxml2-dev libexpat1-dev libboost-dev libspdlog-dev libfmt-dev libcli11-dev rapidjson-dev
  libcurl4-openssl-dev libmimalloc-dev libyaml-dev zlib1g-dev)

# missing_among PACKAGE...: prints those that are not installed.
missing_among() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done
}

# need PACKAGE...: installs those that are missing. Standard input and output are left to the caller.
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Needed: $*" >&2
    return
  fi
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_among "$@")
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  # Scripts may run side by side, and apt does not wait for the locks of its lists and downloads.
  {
    flock 9
    "${apt[@]}" update 9<&-
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" 9<&-
  } 9<"$root/scripts/common.sh" </dev/null >&2
}

need_java() {
  need openjdk-17-jdk-headless maven
}

need_npm() {
  command -v npm >/dev/null || need npm
}

need_libraries() {
  need "${program_packages[@]}" cmake ninja-build python3 libbenchmark-dev libgtest-dev libgmock-dev
  need_npm
}

# conda_create FOLDER PACKAGE...: installs conda-forge's packages there, in place of all that it held.
conda_create() {
  rm -rf "$1"
  "$(find_conda)" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" </dev/null >&2
}

find_conda() {
  command -v micromamba || command -v mamba || command -v conda
}

# debian_sources FOLDER PACKAGE...: unpacks Debian's source of each into FOLDER/PACKAGE-VERSION.
debian_sources() {
  local work=$1 names=("${@:2}") list
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o APT::Sandbox::User="$(id -un)")
  need dpkg-dev
  mkdir -p "$work"/{parts,lists/partial,cache}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
    if ! grep -qs 'bookworm' "$list"; then continue; fi
    sed -E 's/^(Types: )?deb( .*)?$/\1deb-src\2/; s/deb-src deb-src/deb-src/' "$list" >"$work/parts/${list##*/}"
  done
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" source "${names[@]/%//bookworm}") >&2
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  need_libraries
  cmake -S "$root" --preset "$1" --log-level=WARNING "${@:2}" >&2
}

# build PRESET TARGET
build() {
  configure "$1"
  cmake --build "$root/build/$1" --parallel "$(nproc)" --target "$2" >&2
}

# maven ARG...: runs Maven on the plugin, quietly.
maven() {
  mvn --batch-mode --quiet -Dstyle.color=never -f "$root/plugin/pom.xml" "$@" </dev/null
}

# Leaves build/release/capsched-yarn.jar.
build_plugin() {
  need_java
  build release capsched_yarn
  maven -Dmaven.test.skip package >&2
}

# run_module MODULE ARG...: runs one of the project's Python tools in the caller's folder.
run_module() {
  PYTHONPATH=$root python3 -B -P -m "$@"
}
