anchors:
  - &tenant
    user: tenant
    can: [{apiGroups: [fleet.camunda.io, plugins.camunda.io], resources: ["*"], verbs: ["*"], namespace: shop}]
  - &serve {apiGroups: [plugins.camunda.io], resources: [pluginregistrations], verbs: [serve]}
  - &bucket {user: bucket-plugin, can: [{<<: *serve, resourceNames: [bucket]}]}
  - &queue {user: queue-plugin, can: [{<<: *serve, resourceNames: [queue]}]}
  - &both {user: both-plugins, can: [{<<: *serve, resourceNames: [bucket, queue]}]}
  - &unlabelled
    message: a Grant must carry the label plugins.camunda.io/registration with the name of the PluginRegistration that it belongs to
  - &notTenants
    message: the requester tenant does not have the verb serve on the PluginRegistration bucket, so it cannot write a Grant for it
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: Grant
  metadata:
    name: orders-backup-storage-read
    namespace: shop
    labels: {plugins.camunda.io/registration: bucket}
  spec:
    cluster: {name: orders}
    template: read
    format: aws-iam-statement
    fragment: {Effect: Allow, Action: ["s3:GetObject"]}
cases:
  - name: a Grant names its registration, whoever writes it
    steps:
      - {create: {metadata: {labels: null}}, refused: *unlabelled}
      - {create: {metadata: {labels: {plugins.camunda.io/registration: ""}}}, refused: *unlabelled}
      - create: {}
      - {update: {metadata: {labels: null}}, refused: *unlabelled}
  - name: only its plugin creates a Grant
    steps:
      - {create: {}, as: *tenant, refused: *notTenants}
      - {create: {}, as: *queue, refused: {message: the requester queue-plugin does not have the verb serve on the PluginRegistration bucket}}
      - {create: {}, as: *bucket}
  - name: only its plugin changes its spec or labels
    steps:
      - {update: &wider {spec: {fragment: {Action: ["*"]}}}, as: *tenant, refused: *notTenants}
      - {update: &moved {metadata: {labels: {plugins.camunda.io/cluster: payments}}}, as: *tenant, refused: *notTenants}
      - {update: *wider, as: *bucket}
      - {update: *moved, as: *bucket}
  - name: status and other metadata need no verb
    steps:
      - {update: {metadata: {annotations: {note: checked}, finalizers: [example.com/revoke]}}, as: {user: identity-plugin}}
      - status: {status: {conditions: [{type: Applied, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}]}}
        as: {user: identity-plugin}
  - name: a relabel needs the verb on both registrations
    steps:
      - update: &relabel {metadata: {labels: {plugins.camunda.io/registration: queue}}}
        as: *queue
        refused:
          message: the requester queue-plugin does not have the verb serve on the PluginRegistration bucket, so it cannot change a Grant of it
      - {update: *relabel, as: *bucket, refused: {message: "on the PluginRegistration queue, so it cannot write a Grant for it"}}
      - {update: *relabel, as: *both}
