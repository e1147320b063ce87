#!/bin/sh
# Usage: conda.sh PACKAGE...
# Installs the pinned versions of conda-forge's packages into CONDA_TOOLS, by default .build/conda, unless they are there.
set -eu
cd "$(dirname "$0")/.."
prefix=${CONDA_TOOLS:-$PWD/.build/conda}

missing=
for package; do
	pin=$(grep "^$package=" tools/pinned/conda-forge.txt)
	ls "$prefix/conda-meta/$package-${pin#*=}"-*.json >/dev/null 2>&1 || missing="$missing $pin"
done
[ -n "$missing" ] || exit 0

if ! conda=$(command -v micromamba || command -v conda); then
	echo "Cannot install$missing: neither micromamba nor conda is on PATH." >&2
	exit 1
fi
verb=create
[ ! -d "$prefix/conda-meta" ] || verb=install
echo "Installing$missing from conda-forge into ${prefix#"$PWD/"}" >&2
# shellcheck disable=SC2086 # One argument per package.
"$conda" $verb --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $missing >&2
