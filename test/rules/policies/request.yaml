anchors:
  - &tenant
    user: tenant
    can: [{apiGroups: [fleet.camunda.io, plugins.camunda.io], resources: ["*"], verbs: ["*"], namespace: shop}]
  - &operator
    user: operator
    can: [{apiGroups: [fleet.camunda.io], resources: [environments], verbs: [manage]}]
  - &plugin
    user: plugin
    can: [{apiGroups: [plugins.camunda.io], resources: [pluginregistrations], resourceNames: [bucket], verbs: [serve]}]
  - &otherPlugin
    user: other-plugin
    can: [{apiGroups: [plugins.camunda.io], resources: [pluginregistrations], resourceNames: [gateway], verbs: [serve]}]
  - &notManager {message: writing the spec of a PluginRequest needs the verb manage on environments}
  - &outputs {status: {outputs: {objectStorageConfig: orders-backups}}}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRequest
  metadata: {name: orders-backup-storage, namespace: shop}
  spec:
    section: backup-storage
    registration: bucket
    claimRef: {kind: CamundaClusterClaim, name: orders}
    deletionPolicy: Delete
    target: {kind: CamundaCluster, name: orders}
cases:
  - name: only who manages Environments writes a request's spec
    steps:
      - {create: {}, as: *tenant, refused: *notManager}
      - {create: {}, as: *operator}
      - {update: &larger {spec: {parameters: {size: 100}}}, as: *tenant, refused: *notManager}
      - {update: *larger, as: *plugin, refused: *notManager}
      - {update: *larger, as: *operator}
  - name: a plugin holds and releases its finalizer
    steps:
      - {update: {metadata: {finalizers: [plugins.camunda.io/cleanup]}}, as: *plugin}
      - {update: {metadata: {finalizers: null}}, as: *plugin}
  - name: only the request's own plugin writes its status
    steps:
      - status: *outputs
        as: *tenant
        refused:
          message: the requester tenant does not have the verb serve on the PluginRegistration bucket, so it cannot write the status of its request
      - {status: *outputs, as: *otherPlugin, refused: &notServing {message: the verb serve on the PluginRegistration bucket}}
      - {status: *outputs, as: *operator, refused: *notServing}
      - {status: *outputs, as: *plugin, stored: *outputs}
  - name: a status write cannot pose as another registration
    status: {<<: *outputs, spec: {registration: gateway}, metadata: {labels: {plugins.camunda.io/registration: gateway}}}
    as: *otherPlugin
    refused: *notServing
