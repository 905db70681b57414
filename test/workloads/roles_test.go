package workloads_test

import (
	"context"
	"errors"
	"os"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

const fleetgateUser = "system:serviceaccount:fleetgate-system:fleetgate"

// grantChartRoles gives fleetgateUser the roles that are generated from the RBAC markers.
func grantChartRoles() error {
	for _, part := range []string{"gate", "controllers"} {
		manifest, err := os.ReadFile("../../charts/fleetgate/files/" + part + "/role.yaml")
		if err != nil {
			return err
		}
		role := &rbacv1.ClusterRole{}
		if err := yaml.UnmarshalStrict(manifest, role); err != nil {
			return err
		}
		binding := &rbacv1.ClusterRoleBinding{
			ObjectMeta: role.ObjectMeta,
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: fleetgateUser}},
		}
		ctx := context.Background()
		if err := errors.Join(cluster.Client.Create(ctx, binding), cluster.Client.Create(ctx, role)); err != nil {
			return err
		}
	}
	return nil
}
