# The life of a seed request. A case's first step is the reservation's first status write.
anchors:
  - &cart {class: Cart, id: a, snapshotID: first, sourceVersion: "1", digest: ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff}
  - &user {<<: *cart, class: User, id: b}
  - &manifest {objects: [*cart, *user]}
  - &claimed {phase: Running, executorID: one, targetFleetUID: own-uid}
  - &claim {status: {status: *claimed}}
  - &capture {status: {status: {manifest: *manifest}}}
  - &succeed {status: {status: {phase: Succeeded, message: Seeded 2 objects}}}
  - &cancel {status: {status: {canceled: true}}}

  - &terminal {field: status, message: terminal seed results cannot change}
  - &manifestFixed {field: status.manifest, message: captured snapshot manifest cannot change or be removed}
  - &targetFixed {field: status.targetFleetUID, message: executor target identity cannot change}
  - &notClaimable {field: status.phase, message: canceled seed requests cannot be claimed}
  - &incomplete {field: status.phase, message: "success requires an uncanceled request, target identity and manifest"}
  - &anonymous {field: status.phase, message: executor claim requires execution and target identities}
  - &executorFixed {field: status.executorID, message: executor identity cannot change}
  - &unclaimed {field: status.phase, message: success requires a previously claimed execution}
  - &notPendingAgain {field: status.phase, message: claimed requests cannot return to pending}
  - &staysCanceled {field: status.canceled, message: seed cancellation cannot be removed or reversed}
  - &foreignFleet {field: status.targetFleetUID, message: executor must claim this reservation’s fleet UID}
  - &noSeed {field: status.phase, message: seed status requires an initialization request}
  - &earlyExecutor {field: status.executorID, message: executorID can first be set only by a Running execution}
  - &earlyTarget {field: status.targetFleetUID, message: targetFleetUID can first be set only by a Running execution}
  - &earlyManifest {field: status.manifest, message: manifest can first be set only by a Running execution}
  - &otherObjects {field: status.manifest, message: "manifest must list each object of spec.initialization.selection exactly once, and no other"}
cleanup: {metadata: {annotations: {fleetgate.io/override: the case is over}}}
base:
  apiVersion: celld.eric.dev/v1alpha1
  kind: CelldStorageReservation
  metadata: {name: preview}
  spec:
    bucket: previews
    prefix: p-1
    fleetNamespace: shop
    fleetName: p-1
    fleetUID: own-uid
    specHash: hash
    initialization:
      deadline: "2999-01-01T00:00:00Z"
      executor: seeder
      sourceFleet: {name: main, namespace: shop, uid: main-uid}
      target:
        fleetName: p-1
        previewName: preview
        previewUID: preview-uid
        previewFleetRef: {name: main, uid: main-uid}
        storageURL: s3://previews/p-1
      selection:
        source: main
        objects: [{class: Cart, id: a}, {class: User, id: b}]
cases:
  # What a real executor and its operator write.
  - name: claim, capture, succeed, and annotate afterwards
    steps:
      - *claim
      - *capture
      - *succeed
      - update: {metadata: {annotations: {celld.eric.dev/seed-gate: open, celld.eric.dev/workload-creation-attempted: "true"}}}
        stored: {status: {<<: *claimed, phase: Succeeded, manifest: *manifest}}
      - status: {}
  - name: canceled before a claim
    steps:
      - *cancel
      - status: {status: {phase: Canceled, message: Canceled before executor claim}}
      - update: {metadata: {annotations: {celld.eric.dev/current-operation: none}}}
  - name: canceled while running
    steps:
      - *claim
      - *cancel
      - *capture
      - status: {status: {phase: Canceled, message: Stopped}}
      - status: {}
  - name: stopped at the deadline, without a cancellation
    steps:
      - *claim
      - status: {status: {phase: Canceled, message: Deadline exceeded}}

  - name: an explicit Pending, and progress messages
    steps:
      - status: {status: {phase: Pending, canceled: false, message: Queued}}
      - *claim
      - status: {status: {message: Capturing}}
  - name: a pending status can be removed whole
    steps:
      - status: {status: {phase: Pending, canceled: false}}
      - status: {status: null}
  - name: the manifest comes with the claim
    status: {status: {<<: *claimed, manifest: *manifest}}
  - name: the manifest comes with the success
    steps:
      - *claim
      - status: {status: {phase: Succeeded, manifest: *manifest}}

  - name: Succeeded is final
    steps:
      - *claim
      - *capture
      - *succeed
      - {status: {status: {message: Rewritten}}, refused: *terminal}
      - {status: {status: {phase: Failed}}, refused: *terminal}
      - {status: {status: {phase: Running}}, refused: [*terminal, *notClaimable]}
      - {status: {status: null}, refused: *terminal}
  - name: Failed is final
    steps:
      - status: {status: {phase: Failed}}
      - {<<: *cancel, refused: *terminal}
      - {<<: *claim, refused: [*terminal, *notClaimable]}
      - {status: {status: null}, refused: *terminal}
  - name: Canceled is final
    steps:
      - status: {status: {phase: Canceled}}
      - {status: {status: {phase: Pending}}, refused: *terminal}
      - {status: {status: {phase: null}}, refused: *terminal}

  - name: a claim names its executor and its target
    steps:
      - {status: {status: {phase: Running}}, refused: *anonymous}
      - {status: {status: {phase: Running, executorID: one}}, refused: *anonymous}
      - {status: {status: {phase: Running, targetFleetUID: own-uid}}, refused: *anonymous}
      - {status: {status: {<<: *claimed, targetFleetUID: other-uid}}, refused: *foreignFleet}
  - name: a claim is never taken over or given back
    steps:
      - *claim
      - {status: {status: {executorID: two}}, refused: *executorFixed}
      - {status: {status: {phase: Failed, executorID: null}}, refused: *executorFixed}
      - {status: {status: {targetFleetUID: other-uid}}, refused: [*targetFixed, *foreignFleet]}
      - {status: {status: {phase: Failed, targetFleetUID: null}}, refused: *targetFixed}
      - {status: {status: {phase: Pending}}, refused: *notPendingAgain}
      - {status: {status: {phase: null}}, refused: *notPendingAgain}
      - {status: {status: null}, refused: [*notPendingAgain, *executorFixed, *targetFixed]}
      - status: {status: {phase: Failed}}
  - name: a canceled request cannot be claimed
    steps:
      - {status: {status: {<<: *claimed, canceled: true}}, refused: *notClaimable}
      - *cancel
      - {<<: *claim, refused: *notClaimable}
      - {status: {status: {<<: *claimed, canceled: false}}, refused: *staysCanceled}
  - name: a cancellation stays
    steps:
      - *cancel
      - {status: {status: {canceled: false}}, refused: *staysCanceled}
      - {status: {status: {canceled: null}}, refused: *staysCanceled}
      - {status: {status: null}, refused: *staysCanceled}

  - name: no success without a claim
    steps:
      - {status: {status: {<<: *claimed, phase: Succeeded, manifest: *manifest}}, refused: *unclaimed}
      - {status: {status: {phase: Succeeded, executorID: one, manifest: *manifest}}, refused: [*unclaimed, *incomplete, *anonymous]}
      - status: {status: {phase: Pending}}
      - {status: {status: {<<: *claimed, phase: Succeeded, manifest: *manifest}}, refused: *unclaimed}
  - name: no success without a manifest, or once canceled
    steps:
      - *claim
      - {<<: *succeed, refused: *incomplete}
      - *capture
      - {status: {status: {phase: Succeeded, canceled: true}}, refused: *incomplete}
      - *cancel
      - {<<: *succeed, refused: *incomplete}

  - name: a stray write pins nothing on a pending request
    steps:
      - {status: {status: {executorID: one}}, refused: *earlyExecutor}
      - {status: {status: {targetFleetUID: own-uid}}, refused: *earlyTarget}
      - {<<: *capture, refused: *earlyManifest}
      - {status: {status: {<<: *claimed, phase: Pending, manifest: *manifest}}, refused: [*earlyExecutor, *earlyTarget, *earlyManifest]}
      - {status: {status: {<<: *claimed, phase: Failed, manifest: *manifest}}, refused: [*earlyExecutor, *earlyTarget, *earlyManifest]}

  - name: the manifest lists the selected objects, in any order
    steps:
      - *claim
      - {status: {status: {manifest: {objects: [*cart]}}}, refused: *otherObjects}
      - {status: {status: {manifest: {objects: [*cart, *user, {<<: *user, id: c}]}}}, refused: *otherObjects}
      - {status: {status: {manifest: {objects: [*cart, {<<: *user, id: c}]}}}, refused: *otherObjects}
      - {status: {status: {manifest: {objects: [*cart, {<<: *user, class: Cart}]}}}, refused: *otherObjects}
      - status: {status: {manifest: {objects: [*cart, {<<: *cart, snapshotID: second}]}}}
        refused: {field: "status.manifest.objects[1]", message: Duplicate value}
      - status: {status: {manifest: {objects: [*user, *cart]}}}
  - name: a captured manifest stays
    steps:
      - *claim
      - *capture
      - {status: {status: {manifest: {objects: [*cart, {<<: *user, snapshotID: second}]}}}, refused: *manifestFixed}
      - {status: {status: {manifest: {objects: [*cart]}}}, refused: *manifestFixed}
      - {status: {status: {manifest: null}}, refused: *manifestFixed}
      - {status: {status: null}, refused: *manifestFixed}

  - name: a reservation without a seed has no phase
    steps:
      - create: {spec: {initialization: null}}
      - {status: {status: {phase: Pending}}, refused: *noSeed}
      - {status: {status: {<<: *claimed, manifest: *manifest}}, refused: [*noSeed, *otherObjects]}
      - status: {status: {message: Bound}}
  - name: a malformed status
    status:
      status:
        phase: Done
        executorID: ""
        targetFleetUID: ""
        manifest: {objects: [{<<: *cart, digest: FFFF, snapshotID: ""}, {class: User, id: b}]}
    # Kubernetes 1.30 leaves "status." out of the path of a schema error, so these name no field.
    refused:
      - {message: 'Unsupported value: "Done"'}
      - {message: executorID in body should be at least 1 chars}
      - {message: targetFleetUID in body should be at least 1 chars}
      - {message: "objects[0].digest in body should match"}
      - {message: "objects[0].snapshotID in body should be at least 1 chars"}
      - {message: Required value}

  - name: nobody starts after the deadline, and the request can still be canceled
    steps:
      - create: &overdue {spec: {initialization: {deadline: "2020-01-01T00:00:00Z"}}}
      - <<: *claim
        refused: &late {field: status.phase, message: "DeadlinePassed: the seed cannot start after its deadline 2020-01-01T00:00:00Z"}
      - *cancel
      - status: {status: {phase: Canceled}}
  - name: an administrator writes a restored status back, with the annotation and the verb
    steps:
      - create: *overdue
      - update: {metadata: {annotations: {fleetgate.io/override: restored from a backup}}}
      - {<<: *claim, as: {user: executor}, refused: *late}
      - <<: *claim
        as: {user: restorer, can: [{apiGroups: [celld.eric.dev], resources: [celldstoragereservations], verbs: [override]}]}
      - {<<: *capture, as: {user: executor}}
      - {<<: *succeed, as: {user: executor}}
excuses:
  - rule: manifest must list each object
    change: drop oldSelf.?status.?manifest.hasValue()
    reason: A manifest never changes, so the verdict differs only for one that was stored under a looser CRD.
