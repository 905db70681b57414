package claim

import (
	"fmt"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

func (c *check) slotsFree() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		if r.section == nil || c.firstIn(r.Section) != r {
			continue
		}
		for _, field := range fieldsSetIn(r.section.Spec.Slot, &c.Claim.Spec) {
			violations = append(violations, policy.Violation{
				Reason:  policy.SlotConflict,
				Field:   field,
				Message: fmt.Sprintf("%s is filled by section %q, so the claim cannot set it", field, r.Section),
				Hint:    "remove the field",
			})
		}
	}
	return violations
}

// fieldsSetIn lists the fields of a slot that the claim sets itself. The CRD
// already refuses those of the two storage slots.
func fieldsSetIn(slot plugins.Slot, spec *fleet.ClaimSpec) []string {
	var fields []string
	note := func(of plugins.Slot, field string, set bool) {
		if of == slot && set {
			fields = append(fields, field)
		}
	}
	if cluster := spec.Cluster; cluster != nil {
		account, connectors, class := cluster.ServiceAccount, cluster.Connectors.ServiceAccount, cluster.Zeebe.StorageClassName
		note(plugins.SlotExternalAccess, "spec.cluster.externalUrl", cluster.ExternalURL != "")
		note(plugins.SlotWorkloadIdentity, "spec.cluster.serviceAccount.annotations", account != nil && len(account.Annotations) > 0)
		note(plugins.SlotConnectorsIdentity, "spec.cluster.connectors.serviceAccount.annotations", connectors != nil && len(connectors.Annotations) > 0)
		note(plugins.SlotVolumeEncryption, "spec.cluster.zeebe.storageClassName", class != nil && *class != "")
	}
	if spec.Attachments != nil && spec.Attachments.Optimize != nil {
		note(plugins.SlotExternalAccess, "spec.attachments.optimize.externalUrl", spec.Attachments.Optimize.ExternalURL != "")
	}
	return fields
}
