// Package explain tells people what the reconciler makes of a claim. It decides
// with the reconciler's own functions, and writes nothing.
package explain

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/status"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/terminal"
)

// A Report explains one claim. Each part is a list of lines.
type Report struct {
	Claim                     client.ObjectKey
	Requests, Cluster, Policy []string
	// Blockers need somebody to act. Waits may end by themselves.
	Blockers, Waits []string
}

// Claim explains a claim, which need not be stored, by the objects of reader.
func Claim(ctx context.Context, reader client.Reader, owner *fleet.CamundaClusterClaim) (*Report, error) {
	in, err := gather.Claim(ctx, reader, owner)
	if err != nil {
		return nil, err
	}
	stored, err := readChildren(ctx, reader, owner)
	if err != nil {
		return nil, err
	}
	in.Previous, in.RunningVersion = plan.Parameters(owner, stored.requests), plan.RunningVersion(owner, stored.cluster)
	checked := claim.Check(ctx, in)

	r := &Report{Claim: client.ObjectKeyFromObject(owner)}
	if r.Policy, err = policyLines(ctx, reader, in, checked); err != nil {
		return nil, err
	}
	if owner.DeletionTimestamp != nil {
		r.addDeletion(in)
		return r, nil
	}
	for _, violation := range checked.Violations {
		r.Blockers = append(r.Blockers, violation.Field+": "+violation.String())
	}
	if checked.Failure != nil {
		return r, nil
	}
	steps := plan.Requests(in, checked, stored.dryRun())
	r.addRequests(in, checked, steps, stored)
	return r, r.addCluster(in, steps, stored.cluster)
}

func (r *Report) addDeletion(in claim.Input) {
	if stop := claim.CheckDeletion(in); stop != nil {
		r.Blockers = append(r.Blockers, "the claim is deleted: "+stop.String())
	} else if ready := meta.FindStatusCondition(in.Claim.Status.Conditions, status.Ready); ready != nil && ready.Reason == status.Deleting {
		r.Waits = append(r.Waits, ready.Message)
	} else {
		r.Waits = append(r.Waits, "the claim is deleted, and the reconciler has not reported on that yet")
	}
}

func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Claim %s\n", terminal.Escape(r.Claim.String()))
	part := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "\n%s\n", title)
		}
		for _, line := range lines {
			fmt.Fprintf(&text, "  %s\n", terminal.Escape(line))
		}
	}
	part("Requests, in order:", r.Requests)
	part("Cluster:", r.Cluster)
	part("Policy:", r.Policy)
	part("Waiting:", r.Waits)
	part("Blocked:", r.Blockers)
	if len(r.Blockers)+len(r.Waits) == 0 {
		text.WriteString("\nNothing blocks it.\n")
	}
	return text.String()
}
