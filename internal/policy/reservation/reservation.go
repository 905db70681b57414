// Package reservation judges a CelldStorageReservation by the other
// reservations and by the clock.
package reservation

import (
	"fmt"
	"slices"
	"time"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// NameTaken reports whether the API server will answer AlreadyExists. That answer
// must get through, since an operator creates its reservation on every reconcile.
func NameTaken(r *celld.CelldStorageReservation, stored []*celld.CelldStorageReservation) bool {
	return slices.ContainsFunc(stored, func(other *celld.CelldStorageReservation) bool { return other.Name == r.Name })
}

// Owner returns the first by name of the stored reservations whose storage overlaps that of r, or nil.
func Owner(r *celld.CelldStorageReservation, stored []*celld.CelldStorageReservation) *celld.CelldStorageReservation {
	var rival *celld.CelldStorageReservation
	for _, other := range stored {
		if overlap(r.Spec, other.Spec) && (rival == nil || other.Name < rival.Name) {
			rival = other
		}
	}
	return rival
}

// SoleOwner refuses a new reservation whose storage overlaps that of a stored one.
func SoleOwner(r *celld.CelldStorageReservation, stored []*celld.CelldStorageReservation) []policy.Violation {
	rival := Owner(r, stored)
	if rival == nil {
		return nil
	}
	v := policy.Violation{Reason: policy.BucketReserved, Field: "spec.bucket", Hint: "choose another bucket"}
	held := fmt.Sprintf("bucket %q", rival.Spec.Bucket)
	switch {
	case rival.Spec.Prefix != "":
		held = fmt.Sprintf("prefix %q of %s", rival.Spec.Prefix, held)
		if r.Spec.Prefix != "" {
			v.Field, v.Hint = "spec.prefix", "choose another prefix"
		}
	case rival.Spec.OwnerKind == celld.OwnerKindPool && r.Spec.Prefix != "":
		v.Hint = "only fleets in the pool's namespace can reserve its prefixes"
	}
	v.Message = fmt.Sprintf("%s belongs to %q in namespace %q, by reservation %q", held, rival.Spec.FleetName, rival.Spec.FleetNamespace, rival.Name)
	return []policy.Violation{v}
}

func overlap(a, b celld.ReservationSpec) bool {
	apart := a.Prefix != "" && b.Prefix != "" && a.Prefix != b.Prefix
	return a.Bucket == b.Bucket && !apart && !poolOf(a, b) && !poolOf(b, a)
}

func poolOf(pool, member celld.ReservationSpec) bool {
	return pool.OwnerKind == celld.OwnerKindPool && pool.Prefix == "" &&
		member.Prefix != "" && pool.FleetNamespace == member.FleetNamespace
}

// ClaimedInTime refuses the entry into Running after the deadline.
func ClaimedInTime(r *celld.CelldStorageReservation, now time.Time) []policy.Violation {
	if !PastDeadline(r, now) {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.DeadlinePassed,
		Field:   "status.phase",
		Message: "the seed cannot start after its deadline " + r.Spec.Initialization.Deadline.UTC().Format(time.RFC3339),
		Hint:    "set phase Canceled instead",
	}}
}

// PastDeadline reports whether the reservation asks for a seed whose time is up.
func PastDeadline(r *celld.CelldStorageReservation, now time.Time) bool {
	return r.Spec.Initialization != nil && now.After(r.Spec.Initialization.Deadline.Time)
}

// Restored reports whether the reservation was created after its own deadline,
// as one from a backup is. Its lost status may have been any.
func Restored(r *celld.CelldStorageReservation) bool {
	return PastDeadline(r, r.CreationTimestamp.Time)
}

// Unclaimed reports whether the reservation asks for a seed that no executor has taken or ended.
func Unclaimed(r *celld.CelldStorageReservation) bool {
	return r.Spec.Initialization != nil && slices.Contains([]celld.Phase{"", celld.PhasePending}, r.Status.Phase)
}
