# All that the example plugin may do. Any plugin needs the first five rules.
apiVersion: v1
kind: Namespace
metadata:
  name: camunda-plugins
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pod-identity
  namespace: camunda-plugins
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-identity
rules:
  - apiGroups: [plugins.camunda.io]
    resources: [pluginregistrations, pluginrequests, grants]
    verbs: [get, list, watch]
  - apiGroups: [plugins.camunda.io]
    resources: [pluginregistrations, pluginregistrations/status]
    resourceNames: [aws-pod-identity]
    verbs: [create, patch, serve]
  - apiGroups: [plugins.camunda.io]
    resources: [pluginrequests, pluginrequests/status]
    verbs: [patch]
  - apiGroups: [plugins.camunda.io]
    resources: [pluginrequests/finalizers]
    verbs: [update]
  - apiGroups: [plugins.camunda.io]
    resources: [grants]
    verbs: [create, patch, delete]
  # An identity plugin answers the Grants of the others.
  - apiGroups: [plugins.camunda.io]
    resources: [grants/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-identity
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: pod-identity
subjects:
  - kind: ServiceAccount
    name: pod-identity
    namespace: camunda-plugins
