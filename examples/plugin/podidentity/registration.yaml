apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRegistration
metadata:
  name: aws-pod-identity
spec:
  sections: [cloud-identity, connectors-permissions]
  label: AWS pod identity
  description: Describes an IAM role for the cluster as a CloudFormation template in a ConfigMap. It does not call AWS.
  mode: Optional
  controller:
    name: pod-identity
  serviceAccount:
    namespace: camunda-plugins
    name: pod-identity
  operatorVersions: ">=0.3.0 <1.0.0"
  parameters:
    type: object
    required: [account, eksCluster]
    properties:
      account:
        type: string
        pattern: ^[0-9]{12}$
        description: The AWS account of the role.
      eksCluster:
        type: string
        minLength: 1
        description: The EKS cluster that runs the pods.
  parameterValues:
    account: "123456789012"
    eksCluster: example
  outputs:
    - key: principal
      format: aws-iam-role-arn
      description: The ARN that the role has once the template is deployed.
    - key: serviceAccountAnnotations
      description: Names the role on the ServiceAccount.
  deletionPolicies: [Delete, Orphan]
