# shellcheck shell=bash
# Sourced by the other scripts, once they are in the project's top folder.

# shellcheck disable=SC2034 # the other scripts use it
venv=${THRESHER_VENV:-$PWD/build/venv}

# Clones in different folders share compiled objects.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# The version of the newest Clang that apt knows.
clang_version() {
  apt-cache pkgnames clang-tidy- | grep -oE '[0-9]+$' | sort -n | tail -1
}

# Configures build/release with the tests, and with the Python module for that environment.
configure_for_tests() {
  cmake --preset release --log-level=WARNING -DTHRESHER_TESTS=ON -DTHRESHER_PYTHON=ON \
    -DPython_EXECUTABLE="$venv/bin/python"
}

# The entries of list files, without comments.
entries() {
  sed -e 's/\s*#.*//' -e '/^$/d' "$@" /dev/null
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

# The packages of the given lists that are not installed. CLANG in a name stands for its version.
missing_packages() {
  local names name
  names=$(entries "$@")
  if [[ $names == *CLANG* ]]; then names=${names//CLANG/$(clang_version)}; fi
  for name in $names; do
    dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -x installed >/dev/null ||
      echo "$name"
  done
}

install_debian_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu: install the equivalents of $* yourself." >&2
    return
  fi
  [[ $(missing_packages "$@") ]] || return 0
  apt_get update
  local missing
  mapfile -t missing <<<"$(missing_packages "$@")" # again: the update may have brought a newer Clang
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# Arguments: a virtual environment, then requirement files. Does nothing if they are installed.
install_python_packages() {
  local folder=$1 file options=() stale=
  shift
  [[ -x $folder/bin/pip ]] || python3 -m venv "$folder"
  for file; do
    options+=(-r "$file")
    cmp -s "$file" "$folder/installed/$file" || stale=1
  done
  [[ $stale ]] || return 0
  "$folder/bin/pip" install --quiet --disable-pip-version-check "${options[@]}"
  mkdir -p "$folder/installed"
  cp --parents "$@" "$folder/installed"
}
