anchors:
  - &tenant
    user: tenant
    can: [{apiGroups: [fleet.camunda.io, plugins.camunda.io], resources: ["*"], verbs: ["*"], namespace: shop}]
  - &operator
    user: operator
    can: [{apiGroups: [fleet.camunda.io], resources: [environments], verbs: [manage]}]
  - &protected {message: the claim is protected from deletion. Remove its annotation fleetgate.io/protect first}
  - &recorded {status: {resolvedPolicy: {sections: {access: {allowed: [public]}}}}}
cleanup: {metadata: {annotations: {fleetgate.io/protect: null}}}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec: {presetRef: small}
cases:
  - name: a tenant creates, edits and deletes a claim, and cannot bring a status along
    steps:
      - {create: *recorded, as: *tenant, stored: {status: null}}
      - {update: {<<: *recorded, spec: {suspend: true}}, as: *tenant, stored: {status: null}}
      - {delete: {}, as: *tenant}
  - name: only who manages Environments writes or clears the recorded policy
    steps:
      - {status: *recorded, as: *tenant, refused: &notManager {message: writing it needs the verb manage on environments}}
      - {status: *recorded, as: *operator}
      - {status: {status: null}, as: *tenant, refused: *notManager}
      - {status: {status: null}, as: *operator}

  - name: a protected claim stays, for an administrator too, until the annotation goes
    steps:
      - create: {metadata: {annotations: {fleetgate.io/protect: holds the orders, team: shop}}}
      - {delete: {}, as: *tenant, refused: *protected}
      - {delete: {}, refused: *protected}
      - update: {metadata: {annotations: {fleetgate.io/protect: null}}}
      - delete: {}
  - name: the annotation protects whatever its value
    steps:
      - create: {metadata: {annotations: {fleetgate.io/protect: ""}}}
      - {delete: {}, refused: *protected}
