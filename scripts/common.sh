# Shared by the scripts beside it. Everything here prints to stderr only.
root=$(CDPATH= cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
mkdir -p "$root/build"

# Scripts that are started together take turns: each holds a lock on descriptor 9 while it works.
wait_for_turn() { if command -v flock >/dev/null; then flock 9; fi; }

# provide NAME FILE: makes the conda environment build/NAME from FILE, unless it is up to date.
# Fails with status 3 when there is no conda-like tool.
provide() {
  local prefix=$root/build/$1 file=$root/$2 tool
  wait_for_turn
  cmp -s "$file" "$prefix/.made-from" && return
  tool=$(command -v micromamba || command -v mamba || command -v conda) || return 3
  echo "Installing the packages of $2 into build/$1" >&2
  rm -rf "$prefix"
  "$tool" env create --yes --quiet --prefix "$prefix" --file "$file" >&2 || exit 4
  cp "$file" "$prefix/.made-from"
} 9>"$root/build/.$1.lock"

# build DIRECTORY TARGET [CMAKE OPTION]...: builds quietly, and shows the log on failure.
# Without a conda-like tool it uses the system's libraries, and CMake names any that are missing.
build() {
  local directory=$1 target=$2 log=$1/build.log
  shift 2
  wait_for_turn
  mkdir -p "$directory"
  if provide env environment.yml; then
    local PATH=$root/build/env/bin:$PATH
    set -- -G Ninja -DCMAKE_PREFIX_PATH="$root/build/env" "$@"
  elif ! command -v cmake >/dev/null; then
    echo "Install micromamba, mamba or conda, or else the packages in environment.yml." >&2
    exit 4
  fi
  if [[ $(cat "$directory/.configured" 2>/dev/null) != "$root $*" ]]; then
    echo "Building in ${directory#"$root"/}" >&2
    cmake --fresh -S "$root" -B "$directory" "$@" >"$log" 2>&1 || { cat "$log" >&2; exit 4; }
    echo "$root $*" >"$directory/.configured"
  fi
  cmake --build "$directory" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$target" \
    >"$log" 2>&1 || { cat "$log" >&2; exit 4; }
} 9>"$root/build/.${1##*/}.lock"

# Puts Python, Z3 and the other test tools on the PATH.
use_tools() {
  provide tools tests/environment.yml || true
  PATH=$root/build/tools/bin:$PATH:$root/build/env/bin
}
