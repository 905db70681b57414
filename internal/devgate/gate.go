// Package devgate runs fleetgate inside this process, for an API server on the
// same machine. It sets up what the chart would: policies, webhook rules and built-ins.
package devgate

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/cel/policies"
	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/controllers/builtin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/webhooks"
)

const (
	loopback            = "127.0.0.1"
	certificateLifetime = 365 * 24 * time.Hour
	patience            = 2 * time.Minute
	pollInterval        = 50 * time.Millisecond
)

// Gate is an installation of fleetgate in one cluster.
type Gate struct {
	// Certificate is valid for the loopback address, and CABundle verifies it.
	Certificate *tls.Certificate
	CABundle    []byte

	config *rest.Config
	client client.Client
}

// Install writes the policies and the built-ins into a cluster that has the CRDs.
func Install(ctx context.Context, config *rest.Config, operatorVersion string) (*Gate, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	scheme, err := server.NewScheme()
	if err != nil {
		return nil, err
	}
	g := &Gate{config: config}
	if g.client, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	if err := g.issueCertificate(); err != nil {
		return nil, fmt.Errorf("issue a certificate: %w", err)
	}

	// A cluster that kept its data still points at the replica of an earlier run.
	stale := &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: server.Name}}
	if err := g.client.Delete(ctx, stale); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: server.DefaultNamespace}}
	if err := g.client.Create(ctx, namespace); client.IgnoreAlreadyExists(err) != nil {
		return nil, err
	}
	all, err := policies.Objects()
	if err != nil {
		return nil, err
	}
	for _, pair := range all {
		if err := g.put(ctx, pair.Policy, pair.Binding); err != nil {
			return nil, err
		}
	}
	account := plugins.ServiceAccountReference{Namespace: server.DefaultNamespace, Name: server.Name}
	if err := builtin.Write(ctx, g.client, operatorVersion, account); err != nil {
		return nil, fmt.Errorf("write the built-ins: %w", err)
	}
	return g, nil
}

// Lift takes a set of policies out of force.
func (g *Gate) Lift(ctx context.Context, set policies.Set) error {
	pairs, err := policies.Objects(set)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		if err := g.client.Delete(ctx, pair.Binding); err != nil {
			return fmt.Errorf("lift policy %s: %w", pair.Policy.Name, err)
		}
	}
	return nil
}

func (g *Gate) issueCertificate() error {
	authority, err := certs.NewAuthority(time.Now(), certificateLifetime)
	if err != nil {
		return err
	}
	serving, err := authority.Issue(loopback, time.Now(), certificateLifetime)
	if err != nil {
		return err
	}
	g.CABundle = authority.Certificate
	g.Certificate, err = serving.Parse()
	return err
}

// Enforce sends admission calls to address, and returns once the API server applies the webhooks and the policies.
func (g *Gate) Enforce(ctx context.Context, address string) error {
	configuration := webhooks.Configuration()
	for i := range configuration.Webhooks {
		caller := &configuration.Webhooks[i].ClientConfig
		*caller = admissionregistrationv1.WebhookClientConfig{URL: new("https://" + address + *caller.Service.Path), CABundle: g.CABundle}
	}
	if err := g.put(ctx, configuration); err != nil {
		return err
	}
	return AwaitAdmission(ctx, g.client)
}

// put creates each object, or replaces the one of its name.
func (g *Gate) put(ctx context.Context, objects ...client.Object) error {
	for _, obj := range objects {
		err := g.client.Create(ctx, obj)
		if apierrors.IsAlreadyExists(err) {
			stored := obj.DeepCopyObject().(client.Object)
			if err = g.client.Get(ctx, client.ObjectKeyFromObject(obj), stored); err == nil {
				obj.SetResourceVersion(stored.GetResourceVersion())
				err = g.client.Update(ctx, obj)
			}
		}
		if err != nil {
			return fmt.Errorf("write %s: %w", obj.GetName(), err)
		}
	}
	return nil
}
