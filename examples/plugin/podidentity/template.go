package podidentity

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const trustEKSPods = `{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}`

// CloudFormation spells its keys as Go spells these fields.
type (
	stack struct {
		Resources map[string]resource
	}
	resource struct {
		Type       string
		Properties any
	}
	iamRole struct {
		RoleName                 string
		AssumeRolePolicyDocument document
		Policies                 []inlinePolicy `json:",omitempty"`
	}
	inlinePolicy struct {
		PolicyName     string
		PolicyDocument document
	}
	document struct {
		Version   string
		Statement []json.RawMessage
	}
	association struct {
		ClusterName, Namespace, ServiceAccount string
		RoleArn                                map[string][]string
	}
)

// roleName fits IAM's 64 characters, and differs for each namespace and request.
func roleName(request *plugin.Request) string {
	sum := sha256.Sum256([]byte(request.Namespace + "/" + request.Name))
	return fmt.Sprintf("%.51s-%x", request.Name, sum[:6])
}

func template(request *plugin.Request, role, eksCluster string, grants []plugins.Grant) stack {
	properties := iamRole{RoleName: role, AssumeRolePolicyDocument: documentOf([]byte(trustEKSPods))}
	for _, grant := range grants {
		properties.Policies = append(properties.Policies, inlinePolicy{grant.Name, documentOf(grant.Spec.Fragment.Raw)})
	}
	resources := map[string]resource{"Role": {"AWS::IAM::Role", properties}}

	target := request.Spec.Target
	for i, account := range append([]string{target.ServiceAccountName}, target.AdditionalServiceAccounts...) {
		resources[fmt.Sprintf("Association%d", i)] = resource{"AWS::EKS::PodIdentityAssociation", association{
			ClusterName: eksCluster, Namespace: request.Namespace, ServiceAccount: account,
			RoleArn: map[string][]string{"Fn::GetAtt": {"Role", "Arn"}},
		}}
	}
	return stack{resources}
}

func documentOf(statement json.RawMessage) document {
	return document{Version: "2012-10-17", Statement: []json.RawMessage{statement}}
}
