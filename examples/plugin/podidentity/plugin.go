// Package podidentity is an example plugin that serves aws-pod-identity.
//
// It calls no cloud. For each request it writes a CloudFormation template into
// a ConfigMap: an IAM role with the cluster's Grants, and an EKS pod identity
// association for each ServiceAccount. Deploying that is up to a pipeline.
package podidentity

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// Name is that of the plugin's registration.
const Name = "aws-pod-identity"

//go:embed registration.yaml
var registrationYAML []byte

// Register writes the plugin's registration.
func Register(ctx context.Context, c client.Client) error {
	var registration plugins.PluginRegistration
	if err := yaml.UnmarshalStrict(registrationYAML, &registration); err != nil {
		return fmt.Errorf("parse the registration: %w", err)
	}
	return plugin.Register(ctx, c, &registration)
}

// ManagerOptions makes a manager watch the plugin's own ConfigMaps, not every one in the cluster.
func ManagerOptions() manager.Options {
	return manager.Options{Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{
		&corev1.ConfigMap{}: {Label: labels.SelectorFromSet(labels.Set{plugins.LabelRegistration: Name})},
	}}}
}

// Setup serves the registration's requests on mgr.
func Setup(ctx context.Context, mgr manager.Manager) error {
	p := identity{client: mgr.GetClient()}
	return plugin.Serve(ctx, mgr, plugin.Plugin{
		Registration: Name,
		Provision:    p.provision,
		Release: func(ctx context.Context, request *plugin.Request) ([]string, error) {
			return request.Release(ctx, configMapOf(request))
		},
		Watches: []plugin.Watch{{
			Kind:  &corev1.ConfigMap{},
			Names: func(request *plugin.Request) []string { return []string{request.Name} },
		}, {
			Kind:   &plugins.Grant{},
			Names:  func(request *plugin.Request) []string { return []string{request.Spec.Target.Name} },
			NameOf: func(grant client.Object) string { return grant.GetLabels()[plugins.LabelCluster] },
		}},
	})
}

type identity struct {
	client client.Client
}

func configMapOf(request *plugin.Request) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: request.Name}}
}

func (p identity) provision(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
	var parameters struct {
		Account    string `json:"account"`
		EKSCluster string `json:"eksCluster"`
	}
	if err := request.Parameters(&parameters); err != nil {
		return plugin.Result{}, err
	}
	if parameters.Account == "" || parameters.EKSCluster == "" {
		return plugin.Result{}, plugin.InvalidParameters("the parameters account and eksCluster are required")
	}
	grants, err := p.grantsFor(ctx, request)
	if err != nil {
		return plugin.Result{}, err
	}

	role := roleName(request)
	stack, err := json.MarshalIndent(template(request, role, parameters.EKSCluster, grants), "", "  ")
	if err != nil {
		return plugin.Result{}, err
	}
	configMap := configMapOf(request)
	configMap.Data = map[string]string{"template.json": string(stack)}
	if err := request.Apply(ctx, configMap); err != nil {
		return plugin.Result{}, err
	}
	for i := range grants {
		if err := p.acknowledge(ctx, &grants[i], configMap.Name); err != nil {
			return plugin.Result{}, err
		}
	}

	arn := fmt.Sprintf("arn:aws:iam::%s:role/%s", parameters.Account, role)
	annotations, err := json.Marshal(map[string]string{"example.com/iam-role": arn})
	return plugin.Result{
		Outputs:   map[string]string{"principal": arn, "serviceAccountAnnotations": string(annotations)},
		Resources: []plugins.Resource{{Kind: "ConfigMap", Name: configMap.Name, Role: "CloudFormation template", OnOrphan: plugins.OrphanKept}},
		Summary: []plugins.SummaryItem{{
			Fact:     plugins.Fact{Label: "IAM role", Value: "it exists only once the template in ConfigMap " + configMap.Name + " is deployed"},
			Severity: plugins.SeverityWarning,
		}},
	}, err
}

// grantsFor returns what other plugins ask for the cluster. Connectors get none of it.
func (p identity) grantsFor(ctx context.Context, request *plugin.Request) ([]plugins.Grant, error) {
	if request.Spec.Section != "cloud-identity" {
		return nil, nil
	}
	var list plugins.GrantList
	err := p.client.List(ctx, &list, client.InNamespace(request.Namespace), client.MatchingLabels{plugins.LabelCluster: request.Spec.Target.Name})
	// A cache lists in any order, and the template must not change with it.
	slices.SortFunc(list.Items, func(a, b plugins.Grant) int { return strings.Compare(a.Name, b.Name) })
	return list.Items, err
}

func (p identity) acknowledge(ctx context.Context, grant *plugins.Grant, configMap string) error {
	patch := client.MergeFrom(grant.DeepCopy())
	changed := false
	for _, condition := range []string{"Applied", "Ready"} {
		changed = meta.SetStatusCondition(&grant.Status.Conditions, metav1.Condition{
			Type: condition, Status: metav1.ConditionTrue, Reason: "Healthy", ObservedGeneration: grant.Generation,
			Message: "The statement is in the template in ConfigMap " + configMap,
		}) || changed
	}
	if !changed {
		return nil
	}
	return client.IgnoreNotFound(p.client.Status().Patch(ctx, grant, patch))
}
