anchors:
  - &tenant
    user: tenant
    can: [{apiGroups: [fleet.camunda.io, plugins.camunda.io], resources: ["*"], verbs: ["*"], namespace: shop}]
  - &operator
    user: operator
    can: [{apiGroups: [fleet.camunda.io], resources: [environments], verbs: [manage]}]
  - &notManager {message: "so setting, changing or removing one needs the verb manage on environments"}
  - &production {metadata: {labels: {fleet.camunda.io/environment: production}}}
  - &staging {metadata: {labels: {fleet.camunda.io/environment: staging}}}
  - &warn {metadata: {labels: {fleetgate.io/enforcement: Warn}}}
base:
  apiVersion: v1
  kind: Namespace
  metadata: {name: shop}
cases:
  - name: anyone creates and labels a namespace without the policy labels
    steps:
      - {create: {metadata: {name: blog}}, as: *tenant}
      - {update: {metadata: {labels: {team: blog}}}, as: *tenant}
  - name: only who manages Environments creates one with them
    steps:
      - {create: {metadata: {name: wiki, labels: {fleet.camunda.io/environment: staging}}}, as: *tenant, refused: *notManager}
      - {create: {metadata: {name: wiki, labels: {fleetgate.io/enforcement: Warn}}}, as: *tenant, refused: *notManager}
      - {create: {metadata: {name: wiki, labels: {fleet.camunda.io/environment: staging}}}, as: *operator}
  - name: a tenant cannot set, change or remove the environment label
    steps:
      - {update: *staging, as: *tenant, refused: *notManager}
      - {update: *production, as: *operator}
      - {update: *staging, as: *tenant, refused: *notManager}
      - {update: {metadata: {labels: {fleet.camunda.io/environment: ""}}}, as: *tenant, refused: *notManager}
      - {update: {metadata: {labels: null}}, as: *tenant, refused: *notManager}
      - {update: {metadata: {labels: {team: shop}}}, as: *tenant}
  - name: a tenant cannot set or remove the enforcement label
    steps:
      - {update: *warn, as: *tenant, refused: *notManager}
      - {update: {metadata: {labels: {fleetgate.io/enforcement: Deny}}}, as: *operator}
      - {update: {metadata: {labels: {fleetgate.io/enforcement: null}}}, as: *tenant, refused: *notManager}
  - name: nor through a subresource
    steps:
      - {update: *staging, subresource: status, as: *tenant, refused: *notManager}
      - {update: *warn, subresource: finalize, as: *tenant, refused: *notManager}
      - {update: {}, subresource: status, as: *tenant}
