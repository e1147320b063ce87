#!/bin/sh
# Usage: docs.sh PROVIDER DIRECTORY
# Renders templates/ and examples/ into DIRECTORY, relative to the repository, from that executable's schema.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
terraform=$("$root/tools/find.sh" terraform 14) # Older ones leave out list resources.
# shellcheck source=tools/scratch.sh
. "$root/tools/scratch.sh"
enter_scratch "$1"

cp "$root/examples/provider/provider.tf" .
"$terraform" init >/dev/null
"$terraform" providers schema -json >full.json
# tfplugindocs looks the provider up by its short name.
sed 's|"terraform.local/local/eventsv2"|"eventsv2"|' full.json >schema.json

tfplugindocs() {
	go -C "$root/tools/pinned" tool tfplugindocs "$@" \
		--provider-dir "$root" --provider-name eventsv2 --providers-schema "$scratch/schema.json" >log 2>&1 || { cat log >&2 && exit 1; }
}
tfplugindocs generate --rendered-website-dir "$2"
tfplugindocs validate
