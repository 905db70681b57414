#!/usr/bin/env bash
# Walks through this directory with kubectl and prints each answer of the API
# server. It fails at the first answer that is not the expected one.
#
#   fleetgate dev -- examples/tour/run.sh
set -euo pipefail
cd "$(dirname "$0")"

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then
	bold=$'\e[1m' plain=$'\e[0m'
fi

say() { printf '\n%s# %s%s\n' "$bold" "$1" "$plain"; }

# expect STATUS TEXT COMMAND... runs COMMAND, which must exit with STATUS and print TEXT.
expect() {
	local wanted=$1 text=$2 answer status=0 word line='$'
	shift 2
	for word; do
		[[ $word == *[\{\ ]* ]] && word="'$word'"
		line+=" $word"
	done
	echo "$line"
	answer=$("$@" 2>&1) || status=$?
	echo "$answer"
	if [ "$status" != "$wanted" ] || [[ $answer != *"$text"* ]]; then
		echo "Expected exit status $wanted and \"$text\"; the status was $status." >&2
		exit 1
	fi
}
succeeds() { expect 0 "$@"; }
is_refused() { expect 1 "$@"; }

say 'The platform team sets the policy of the namespace shop'
succeeds 'environment.fleet.camunda.io/staging created' kubectl apply -f platform.yaml

say 'A tenant orders a cluster with one claim'
succeeds 'orders created' kubectl apply -f claim.yaml

say 'The claim becomes a request and a cluster object (no pod runs here, so it stays Creating)'
succeeds 'condition met' kubectl -n shop wait camundaclusterclaim/orders --for 'jsonpath={.status.cluster.name}=orders' --timeout 2m
succeeds 'camundacluster.core.camunda.io/orders' kubectl -n shop get pluginrequests,camundaclusters

say 'A CEL rule of the CRD keeps the selection from changing'
is_refused 'sections and their registrations are fixed after creation' kubectl apply -f refused/changed-selection.yaml

say 'The webhook refuses what the Environment forbids, with every fault in one answer'
is_refused 'registration "elasticsearch" is not allowed' kubectl apply -f refused/forbidden-option.yaml

say "A registration is checked against its own parameter schema"
is_refused 'spec.parameterValues.retentionDays' kubectl apply -f refused/registration.yaml

say 'A reservation goes from Pending through Running to Succeeded'
reservation=celldstoragereservation/preview-42
write_status=(kubectl patch "$reservation" --subresource status --type merge)
succeeds 'preview-42 created' kubectl apply -f reservation.yaml
succeeds patched "${write_status[@]}" --patch-file status/running.yaml
succeeds patched "${write_status[@]}" --patch-file status/succeeded.yaml
succeeds Succeeded kubectl get "$reservation"

say 'Nobody can change its result, move it, share its bucket or delete it'
is_refused 'terminal seed results cannot change' "${write_status[@]}" -p '{"status": {"phase": "Failed"}}'
is_refused 'cannot be transferred or changed' kubectl patch "$reservation" --type merge -p '{"spec": {"fleetName": "other"}}'
is_refused 'BucketReserved' kubectl apply -f refused/second-owner.yaml
is_refused 'a reservation is never deleted' kubectl delete "$reservation"

say 'In a pull request, check catches the changed selection before it reaches any cluster'
is_refused 'sections and their registrations are fixed after creation' \
	fleetgate check refused/changed-selection.yaml --old claim.yaml --context platform.yaml

say 'Every answer was the expected one'
