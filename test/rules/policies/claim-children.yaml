# Kubernetes' own collectors wait until the claim has passed on its deletion policy.
anchors:
  - &collector {user: "system:serviceaccount:kube-system:generic-garbage-collector"}
  - &held {message: "the claim deletes this object itself, once it has passed on its deletion policy"}
  - &claim {apiVersion: fleet.camunda.io/v1alpha1, kind: CamundaClusterClaim, name: orders, uid: claim-uid, controller: true}
  - &app {apiVersion: example.com/v1, kind: App, name: orders, uid: app-uid}
  - &cluster
    apiVersion: core.camunda.io/v1
    kind: CamundaCluster
    metadata: {name: orders, namespace: shop, ownerReferences: [*claim]}
    spec: {storageRef: storage, platformConfigRef: platform}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRequest
  metadata: {name: orders-backup-storage, namespace: shop, ownerReferences: [*app, *claim]}
  spec:
    section: backup-storage
    registration: bucket
    claimRef: {kind: CamundaClusterClaim, name: orders}
    deletionPolicy: Delete
    target: {kind: CamundaCluster, name: orders}
cases:
  - name: no collector deletes a claim's request, and a person can
    steps:
      - {delete: {}, as: *collector, refused: *held}
      - {delete: {}, as: {user: "system:serviceaccount:kube-system:namespace-controller"}, refused: *held}
      - {delete: {}, as: {user: "system:kube-controller-manager"}, refused: *held}
      - {delete: {}, as: {user: tenant}}
  - name: the same for its cluster
    steps:
      - {object: *cluster, create: {}}
      - {object: *cluster, delete: {}, as: *collector, refused: *held}
      - {object: *cluster, delete: {}, as: {user: tenant}}
  - name: a request without an owner is collected
    steps:
      - create: {metadata: {ownerReferences: null}}
      - {delete: {}, as: *collector}
  - name: a request that something else controls is collected
    steps:
      - create: {metadata: {ownerReferences: [{<<: *app, controller: true}, {<<: *claim, controller: false}]}}
      - {delete: {}, as: *collector}
  - name: once it is being deleted, a collector may only repeat that
    steps:
      - create: {metadata: {finalizers: [plugins.camunda.io/cleanup]}}
      - delete: {}
      - {delete: {}, as: *collector}
      - {delete: {propagationPolicy: Foreground}, as: *collector, refused: *held}
  - name: nobody deletes a request in the foreground that keeps its resources
    steps:
      - create: {spec: {deletionPolicy: Orphan}}
      - {delete: {propagationPolicy: Foreground}, refused: {message: Delete the request with --cascade=background}}
      - {delete: {}, dryRun: true}
      - delete: {propagationPolicy: Background}
  - {name: a request that deletes its resources may go in the foreground, delete: {propagationPolicy: Foreground}, dryRun: true}
