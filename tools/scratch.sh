# shellcheck shell=sh
# Sourced by scripts that run Terraform on one build of the provider, whatever the user's own settings say.

# enter_scratch PROVIDER moves into a temporary directory, which lasts until the script ends.
# Terraform then finds that executable, and no other provider. Starting afresh also keeps a
# lock file from holding an earlier build's checksum.
enter_scratch() {
	for name in $(env | sed -En 's/^((TF|AWS|EVENTSV2)_[A-Za-z0-9_]*)=.*/\1/p'); do
		unset "$name"
	done
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	trap 'exit 130' INT TERM

	package=$scratch/mirror/terraform.local/local/eventsv2/0.1.0/$(go env GOHOSTOS)_$(go env GOHOSTARCH)
	mkdir -p "$package"
	ln -s "$1" "$package/terraform-provider-eventsv2"
	printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$scratch/mirror" >"$scratch/terraform.rc"
	export TF_CLI_CONFIG_FILE="$scratch/terraform.rc" TF_IN_AUTOMATION=1 CHECKPOINT_DISABLE=1
	cd "$scratch" || exit
}
