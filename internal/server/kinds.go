package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/crds"
)

// kindsPatience ends before the chart's liveness probe would, which gets no answer meanwhile.
const kindsPatience = 45 * time.Second

// awaitKinds waits until the API server serves all of our CRDs. A first install
// writes them together with the Deployment, so a pod can be there before them.
func awaitKinds(ctx context.Context, config *rest.Config) error {
	scheme := runtime.NewScheme()
	if err := crds.AddToScheme(scheme); err != nil {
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

	var missing []string
	err = wait.PollUntilContextTimeout(ctx, time.Second, kindsPatience, true, func(context.Context) (done bool, err error) {
		if missing, err = missingKinds(scheme, mapper); len(missing) > 0 {
			log.FromContext(ctx).Info("Waiting for CRDs", "missing", len(missing))
		}
		return len(missing) == 0, err
	})
	if len(missing) > 0 {
		return fmt.Errorf("the cluster lacks the CRDs of %s: install them with the chart or from `fleetgate crds`, or turn the reconcilers off", strings.Join(missing, ", "))
	}
	return err
}

func missingKinds(scheme *runtime.Scheme, mapper meta.RESTMapper) (missing []string, err error) {
	for kind := range scheme.AllKnownTypes() {
		object, _ := scheme.New(kind)
		if _, stored := object.(client.Object); !stored {
			continue
		}
		if _, err := mapper.RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			missing = append(missing, kind.Kind)
		} else if err != nil {
			return nil, fmt.Errorf("ask the API server for its kinds: %w", err)
		}
	}
	slices.Sort(missing)
	return missing, nil
}
