package events_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// Not parallel: this manager serves every observer.
func TestOurReconcilersAreWokenUnderTheChartsRole(t *testing.T) {
	f := newFixture(t)
	log := &reconcileLog{woken: map[reconciled]int{}, timers: map[reconciled]time.Time{}}
	options := manager.Options{
		Cache: controllers.CacheOptions(), Client: controllers.ClientOptions(),
		Logger: funcr.NewJSON(log.record, funcr.Options{Verbosity: 5}),
	}
	runManager(t, cluster.UserWith(t, chartPermissions(t)...).Config, options, func(mgr manager.Manager) error {
		return controllers.Setup(context.Background(), mgr, controllers.Options{OperatorVersion: "0.3.0", Namespace: f.name, ServiceAccount: "fleetgate"})
	})

	documents, err := os.ReadFile("testdata/own-kinds.yaml")
	require.NoError(t, err)
	primaries := f.apply(string(documents))
	var entries strings.Builder
	for _, primary := range primaries {
		kind := primary.GroupVersionKind()
		fmt.Fprintf(&entries, `%[3]s: {apiTypes: {group: %[1]s, version: %[2]s, kind: %[3]s},
			operatorBox: {observe: {events: {wake: {reason: $NAME, action: %[3]s, keyFrom: {name: $NAME}}}}}},`, kind.Group, kind.Version, kind.Kind)
	}
	f.apply(`{apiVersion: fleetgate.io/v1alpha1, kind: EventObserver, metadata: {name: $NAME-own}, spec: {crds: {` + entries.String() + `}}}`)
	f.declare("{group: core.camunda.io, version: v1, kind: Database}", "")
	f.awaitReason(v1alpha1.ReasonObserving)
	f.drain()

	for _, primary := range primaries {
		key := reconciled{Kind: primary.GetKind(), Name: f.name}
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.Positive(c, log.wakeUps(key), key.Kind) })
		before := log.wakeUps(key)
		f.await(primary, "wake", f.emit(about(key.Kind)), "create")
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.Greater(c, log.wakeUps(key), before, key.Kind) })
	}
}

func chartPermissions(t *testing.T) []testcluster.Permission {
	t.Helper()
	manifest, err := os.ReadFile("../../charts/fleetgate/files/controllers/role.yaml")
	require.NoError(t, err)
	var role rbacv1.ClusterRole
	require.NoError(t, yaml.Unmarshal(manifest, &role))
	var permissions []testcluster.Permission
	for _, rule := range role.Rules {
		permissions = append(permissions, testcluster.Permission{Rule: rule})
	}
	return permissions
}

// reconcileLog reads controller-runtime's log, and counts the reconciliations that no timer began.
type reconcileLog struct {
	mu     sync.Mutex
	woken  map[reconciled]int
	timers map[reconciled]time.Time
}

type reconciled struct {
	Kind string `json:"controllerKind"`
	Name string `json:"name"`
}

func (l *reconcileLog) record(text string) {
	var line struct {
		reconciled
		Message string `json:"msg"`
	}
	if json.Unmarshal([]byte(text), &line) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	object := line.reconciled
	switch line.Message {
	case "Reconciling":
		if due, set := l.timers[object]; !set || time.Now().Before(due) {
			l.woken[object]++
		}
		delete(l.timers, object)
	case "Reconciler error":
		l.timers[object] = time.Now()
	default:
		if delay, err := time.ParseDuration(strings.TrimPrefix(line.Message, "Reconcile done, requeueing after ")); err == nil {
			l.timers[object] = time.Now().Add(delay)
		}
	}
}

func (l *reconcileLog) wakeUps(object reconciled) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.woken[object]
}
