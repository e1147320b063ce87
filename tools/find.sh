#!/bin/sh
# Usage: find.sh PROGRAM
#        find.sh terraform [MINOR]
# Prints the path of a program, and installs it under .build if the machine has none.
# For terraform, OpenTofu will do too, unless MINOR asks for Terraform 1.MINOR or later.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)

if [ "$1" != terraform ]; then
	command -v "$1" || { "$root/tools/conda.sh" "$1" && echo "$root/.build/conda/bin/$1"; }
	exit
fi

products='Terraform|OpenTofu'
[ $# -eq 1 ] || products=Terraform
for candidate in "${TF_ACC_TERRAFORM_PATH:-}" terraform tofu "$root/.build/conda/bin/terraform" "$root/.build/bin/terraform"; do
	path=$(command -v "$candidate") || continue
	minor=$(CHECKPOINT_DISABLE=1 "$path" version 2>/dev/null | sed -En "s/^($products) v1\.([0-9]+).*/\2/p")
	if [ "${minor:-0}" -ge "${2:-8}" ]; then
		echo "$path"
		exit
	fi
done

if command -v micromamba >/dev/null || command -v conda >/dev/null; then
	"$root/tools/conda.sh" terraform
	echo "$root/.build/conda/bin/terraform"
else
	version=$(sed -n 's/^terraform=//p' "$root/tools/pinned/conda-forge.txt")
	mkdir -p "$root/.build/bin"
	go -C "$root/tools/pinned" tool hc-install install -version "$version" -path "$root/.build/bin" terraform >&2
	echo "$root/.build/bin/terraform"
fi
