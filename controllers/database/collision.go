package database

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// A Database holds a logical database by having its key in status.collisionKey.

var (
	heldKey = refs.Field[*core.Database]{
		Name: "database.heldKey",
		Of:   func(d *core.Database) string { return d.Status.CollisionKey },
	}
	wantedName = refs.Field[*core.Database]{
		Name: "database.wantedName",
		Of: func(d *core.Database) string {
			if d.Status.CollisionKey != "" {
				return ""
			}
			return d.Spec.DatabaseName
		},
	}
	keyReleased = predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(e event.UpdateEvent) bool {
			return keyOf(e.ObjectOld) != "" && keyOf(e.ObjectOld) != keyOf(e.ObjectNew)
		},
	}
)

func collisionKey(systemIdentifier, databaseName string) string {
	return systemIdentifier + "/" + databaseName
}

func keyOf(obj client.Object) string {
	if d, ok := obj.(*core.Database); ok {
		return d.Status.CollisionKey
	}
	return ""
}

func heldName(obj client.Object) string {
	_, name, _ := strings.Cut(keyOf(obj), "/")
	return name
}

// checkFree fails if another Database holds the key.
func (r *reconciler) checkFree(ctx context.Context, d *core.Database, key string) error {
	if d.Status.CollisionKey == key {
		return nil
	}
	var holders core.DatabaseList
	if err := r.client.List(ctx, &holders, client.MatchingFields{heldKey.Name: key}); err != nil {
		return fmt.Errorf("look for the owner of %s: %w", key, err)
	}
	for _, holder := range holders.Items {
		if holder.UID != d.UID {
			// Without a key it is woken when this one is released.
			d.Status.CollisionKey = ""
			return outcome.Invalid("database %q on this server belongs to Database %s/%s; choose another databaseName",
				d.Spec.DatabaseName, holder.Namespace, holder.Name)
		}
	}
	return nil
}

// awaitCached returns once the cache shows that d holds its key, so that the
// next Database to ask for it sees the holder.
func (r *reconciler) awaitCached(ctx context.Context, d *core.Database) error {
	return wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, 10*time.Second, true, func(ctx context.Context) (bool, error) {
		var cached core.Database
		if err := r.client.Get(ctx, client.ObjectKeyFromObject(d), &cached); err != nil {
			return true, client.IgnoreNotFound(err)
		}
		return cached.Status.CollisionKey == d.Status.CollisionKey, nil
	})
}
