package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/crds"
)

// kindsPatience ends before the chart's liveness probe would, which gets no answer meanwhile.
const kindsPatience = 45 * time.Second

// awaitKinds waits until the API server serves those of our kinds that are needed. A first
// install writes the CRDs together with the Deployment, so a pod can be there before them.
func awaitKinds(ctx context.Context, config *rest.Config, needed func(client.Object) bool) error {
	kinds, err := ourKinds(needed)
	if err != nil {
		return err
	}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	mapper, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return err
	}

	var missing string
	err = wait.PollUntilContextCancel(ctx, time.Second, true, func(context.Context) (bool, error) {
		now, err := missingKinds(kinds, mapper)
		if now != "" && now != missing {
			log.FromContext(ctx).Error(nil, "Waiting for CRDs", "missing", now)
		}
		missing = now
		return missing == "", err
	})
	if missing != "" {
		return fmt.Errorf("the cluster lacks the CRDs of %s: install them with the chart or from `fleetgate crds`, or turn the reconcilers off", missing)
	}
	return err
}

func ourKinds(needed func(client.Object) bool) (kinds []schema.GroupVersionKind, err error) {
	scheme := runtime.NewScheme()
	if err := crds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	for kind := range scheme.AllKnownTypes() {
		object, _ := scheme.New(kind)
		if stored, ok := object.(client.Object); ok && needed(stored) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

func missingKinds(kinds []schema.GroupVersionKind, mapper meta.RESTMapper) (string, error) {
	var missing []string
	for _, kind := range kinds {
		if _, err := mapper.RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			missing = append(missing, kind.Kind)
		} else if err != nil {
			return "", fmt.Errorf("ask the API server for its kinds: %w", err)
		}
	}
	slices.Sort(missing)
	return strings.Join(missing, ", "), nil
}
