anchors:
  - &override {apiGroups: [celld.eric.dev], resources: [celldstoragereservations], verbs: [override]}
  - &keeper {user: keeper, can: [{<<: *override, resourceNames: [data]}]}
  - &explained {metadata: {annotations: {fleetgate.io/override: the bucket is gone}}}
  - &kept {message: "a reservation is never deleted, because its bucket could then get a second owner"}
  - &owned {metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Fleet, name: main, uid: main-uid}]}}
  - &neverCollected {message: "a reservation is never garbage collected, so it takes no owner reference"}
cleanup: *explained
base:
  apiVersion: celld.eric.dev/v1alpha1
  kind: CelldStorageReservation
  metadata: {name: data}
  spec: {bucket: data, fleetNamespace: shop, fleetName: main, fleetUID: main-uid, specHash: hash}
cases:
  - name: the verb alone deletes no reservation
    steps:
      - {delete: {}, refused: *kept}
      - {delete: {}, as: *keeper, refused: *kept}
      - update: {metadata: {annotations: {fleetgate.io/override: ""}}}
      - {delete: {}, refused: *kept}
  - name: the annotation alone deletes none
    steps:
      - update: *explained
      - {delete: {}, as: {user: celld-operator}, refused: *kept}
      - {delete: {}, as: {user: other-keeper, can: [{<<: *override, resourceNames: [other]}]}, refused: *kept}
  - name: both together do, and free the bucket
    steps:
      - update: *explained
      - {delete: {}, as: *keeper}
      - create: {metadata: {name: successor}}
  - name: no owner reference, at first or later
    steps:
      - {create: *owned, refused: *neverCollected}
      - create: {}
      - {update: *owned, refused: *neverCollected}
---
# Dry runs, since a real delete would take the CRD from the cluster.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: celldstoragereservations.celld.eric.dev}
cases:
  - name: the CRD of reservations stays, for an administrator too
    delete: {}
    dryRun: true
    refused: {message: deleting this CRD would erase every reservation}
  - name: another CRD can go
    object: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: grants.plugins.camunda.io}}
    delete: {}
    dryRun: true
---
anchors:
  - &override {apiGroups: [celld.eric.dev], resources: [celldstoragereservations], verbs: [override]}
  - &explained {metadata: {annotations: {fleetgate.io/override: celld is uninstalled}}}
  - &kept {message: deleting this CRD would erase every reservation}
cleanup: *explained
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: celldstoragereservations.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: StandIn, plural: celldstoragereservations}
    versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object}}}]
cases:
  - name: a stand-in for that CRD goes with the annotation and the verb on all reservations
    steps:
      - {delete: {}, refused: *kept}
      - update: *explained
      - {delete: {}, as: {user: helm}, refused: *kept}
      - {delete: {}, as: {user: keeper, can: [{<<: *override, resourceNames: [data]}]}, refused: *kept}
      - {delete: {}, as: {user: keeper, can: [*override]}}
