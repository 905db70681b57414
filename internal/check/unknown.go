package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/report"
	"github.com/fleetgate/fleetgate/internal/spelling"
)

// A mistake is why a kind cannot exist: the field at fault, and what was meant if that can be told.
type mistake struct{ field, meant string }

// withoutVerdict words a kind that the engine cannot judge. It returns any other error.
func (r *run) withoutVerdict(f *finding, err error) error {
	gvk := f.document.Object.GroupVersionKind()
	switch {
	case errors.Is(err, errRefusedCRD):
		f.skip(fmt.Sprintf("%s: its CRD is refused", gvk.GroupKind()))
		return nil
	case !errors.Is(err, engine.ErrUnknownKind):
		return err
	}
	m, err := r.mistakes.get(gvk, func() (*mistake, error) { return r.mistakeIn(gvk) })
	if m == nil {
		f.skip(fmt.Sprintf("%s: no CRD defines it; give one with --crds", gvk.GroupKind()))
		return err
	}
	message := fmt.Sprintf("no matches for kind %q in group %q", gvk.Kind, gvk.Group)
	if gvk.Group == "" {
		message = fmt.Sprintf("no matches for kind %q in version %q", gvk.Kind, gvk.Version)
	}
	if m.meant != "" {
		message += fmt.Sprintf("; did you mean %q?", m.meant)
	}
	f.add(report.Error, string(engine.Decoding), m.field, message)
	return nil
}

// mistakeIn returns nil for a kind that may exist. We know all of our own groups, but a user may give a part of another.
func (r *run) mistakeIn(gvk schema.GroupVersionKind) (*mistake, error) {
	ours, err := ourCRDs()
	if err != nil || r.Cluster != nil && r.Cluster.mayServe(gvk.GroupKind()) {
		return nil, err
	}
	var siblings, ourGroups []string
	inOurGroup, versionIsGroup := false, false
	for _, known := range r.after.engine.Kinds() {
		if known.Group == gvk.Group {
			siblings, inOurGroup = append(siblings, known.Kind), inOurGroup || ours[known] != nil
		}
		if known.Kind == gvk.Kind && ours[known] != nil {
			ourGroups = append(ourGroups, known.Group)
		}
		versionIsGroup = versionIsGroup || known == schema.GroupKind{Group: gvk.Version, Kind: gvk.Kind}
	}
	slices.Sort(siblings)
	slices.Sort(ourGroups)
	switch slip := slices.IndexFunc(siblings, func(known string) bool { return isSlip(gvk.Kind, known) }); {
	case gvk.Group == "" && versionIsGroup:
		return &mistake{"apiVersion", gvk.Version + "/VERSION"}, nil
	case gvk.Group == "" && len(ourGroups) > 0:
		return &mistake{"apiVersion", ourGroups[0] + "/" + gvk.Version}, nil
	case len(ourGroups) > 0 && (inOurGroup || spelling.Closest(gvk.Group, ourGroups) != ""):
		return &mistake{"apiVersion", ourGroups[0]}, nil
	case slip >= 0:
		return &mistake{"kind", siblings[slip]}, nil
	case inOurGroup || r.Cluster != nil:
		return &mistake{"kind", spelling.Closest(gvk.Kind, siblings)}, nil
	}
	return nil, nil
}

// isSlip is stricter than [spelling.Closest], since real kinds lie close together:
// TCPRoute and TLSRoute, VMCluster and VLCluster, Bucket and XBucket. It takes
// another case, a letter more or less after the first, and two letters swapped.
func isSlip(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	if len(a) < len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(b) && a[i] == b[i] {
		i++
	}
	if len(a) > len(b) {
		return i > 0 && a[i+1:] == b[i:]
	}
	return a == b || i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
