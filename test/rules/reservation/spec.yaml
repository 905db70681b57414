anchors:
  - &fixed {field: spec, message: storage reservations cannot be transferred or changed}
  - &notASegment {field: spec.prefix, message: prefix must be one path segment}
  - &chars65 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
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
  - name: a seed clears alarms by default, and starts without a status
    create: {status: {phase: Succeeded}}
    stored: {spec: {initialization: {selection: {alarms: Clear}}}, status: null}
  - name: a whole bucket, under any name
    create: {metadata: {name: s3-0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.example}, spec: {prefix: null, initialization: null, initialReplicas: 100}}
  - name: nothing that is required
    create: {spec: {bucket: null, fleetName: null, fleetNamespace: null, fleetUID: null, specHash: null}}
    refused:
      - {field: spec.bucket, message: Required value}
      - {field: spec.fleetName, message: Required value}
      - {field: spec.fleetNamespace, message: Required value}
      - {field: spec.fleetUID, message: Required value}
      - {field: spec.specHash, message: Required value}
  - name: replicas out of range
    steps:
      - {create: {spec: {initialReplicas: 0}}, refused: {field: spec.initialReplicas, message: greater than or equal to 1}}
      - {create: {spec: {initialReplicas: 101}}, refused: {field: spec.initialReplicas, message: less than or equal to 100}}
  - name: an unknown kind of owner
    create: {spec: {ownerKind: CelldFleet}}
    refused: {field: spec.ownerKind, message: Unsupported value}

  - name: a prefix is one path segment
    steps:
      - {create: {spec: {prefix: p-1/data}}, refused: *notASegment}
      - {create: {spec: {prefix: p-1/}}, refused: *notASegment}
      - {create: {spec: {prefix: .}}, refused: *notASegment}
      - {create: {spec: {prefix: ..}}, refused: *notASegment}
      - {create: {spec: {prefix: P.1_a}}}
  - name: a pool has no prefix
    steps:
      - create: {spec: {ownerKind: FleetPreviews, initialization: null}}
        refused: {field: spec.prefix, message: a pool reserves the whole bucket}
      - {create: {spec: {ownerKind: FleetPreviews, initialization: null, prefix: ""}}, dryRun: true}
      - {create: {spec: {ownerKind: FleetPreviews, initialization: null, prefix: null}}}

  - name: an empty seed
    create: {spec: {initialization: {deadline: null, executor: null, selection: null, sourceFleet: null, target: null}}}
    refused:
      - {field: spec.initialization.deadline, message: Required value}
      - {field: spec.initialization.executor, message: Required value}
      - {field: spec.initialization.selection, message: Required value}
      - {field: spec.initialization.sourceFleet, message: Required value}
      - {field: spec.initialization.target, message: Required value}
  - name: a malformed seed
    create:
      spec:
        initialization:
          deadline: tomorrow
          selection: {alarms: Keep, source: Main, objects: [{class: a/b, id: a b}]}
          sourceFleet: {name: main.eu, namespace: -shop}
          target: {storageURL: "s3://user:secret@previews/p-1", previewFleetRef: {name: main_eu}}
    refused:
      - {field: spec.initialization.deadline}
      - {field: spec.initialization.selection.alarms, message: Unsupported value}
      - {field: spec.initialization.selection.source, message: should match}
      - {field: "spec.initialization.selection.objects[0].class", message: should match}
      - {field: "spec.initialization.selection.objects[0].id", message: should match}
      - {field: spec.initialization.sourceFleet.name, message: should match}
      - {field: spec.initialization.sourceFleet.namespace, message: should match}
      - {field: spec.initialization.target.storageURL, message: should match}
      - {field: spec.initialization.target.previewFleetRef.name, message: should match}
  - name: a seed's names at their limits
    create:
      spec:
        initialization:
          executor: &chars63 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
          selection: {source: *chars63, alarms: Preserve}
          sourceFleet: {name: &chars40 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, namespace: *chars63, uid: &chars64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
          target: {fleetName: *chars40, previewUID: *chars64, previewFleetRef: {uid: *chars64}}
  - name: a seed's names past their limits
    create:
      spec:
        initialization:
          executor: *chars64
          selection: {source: *chars64}
          sourceFleet: {name: &chars41 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, namespace: *chars64, uid: *chars65}
          target: {fleetName: *chars41, previewUID: *chars65, previewFleetRef: {uid: *chars65}}
    refused:
      - {field: spec.initialization.executor, message: Too long}
      - {field: spec.initialization.selection.source, message: Too long}
      - {field: spec.initialization.sourceFleet.name, message: Too long}
      - {field: spec.initialization.sourceFleet.namespace, message: Too long}
      - {field: spec.initialization.sourceFleet.uid, message: Too long}
      - {field: spec.initialization.target.fleetName, message: Too long}
      - {field: spec.initialization.target.previewUID, message: Too long}
      - {field: spec.initialization.target.previewFleetRef.uid, message: Too long}
  - name: no object selected
    create: {spec: {initialization: {selection: {objects: []}}}}
    refused: {field: spec.initialization.selection.objects, message: at least 1 items}
  - name: an object selected twice
    create: {spec: {initialization: {selection: {objects: [{class: Cart, id: a}, {class: User, id: a}, {class: Cart, id: a}]}}}}
    refused: {field: "spec.initialization.selection.objects[2]", message: Duplicate value}

  - name: an update that changes nothing, or only metadata
    steps:
      - update: {}
      - update: {metadata: {labels: {team: shop}, annotations: {celld.eric.dev/current-operation: scale}}}
  - name: nothing in the spec can be changed, added or removed
    steps:
      - {update: {spec: {fleetUID: other-uid}}, refused: *fixed}
      - {update: {spec: {bucket: other}}, refused: *fixed}
      - {update: {spec: {endpoint: "https://s3.example.com"}}, refused: *fixed}
      - {update: {spec: {prefix: null}}, refused: *fixed}
      - {update: {spec: {initialization: {deadline: "2999-01-02T00:00:00Z"}}}, refused: *fixed}
      - {update: {spec: {initialization: {selection: {objects: [{class: Cart, id: a}, {class: User, id: c}]}}}}, refused: *fixed}
      - {update: {spec: {initialization: null}}, refused: *fixed}
      - {update: {spec: null}, refused: {field: spec, message: Required value}}
  - name: a seed cannot be added later
    steps:
      - create: {spec: {initialization: null}}
      - update:
          spec:
            initialization:
              deadline: "2999-01-01T00:00:00Z"
              executor: seeder
              sourceFleet: {name: main, namespace: shop, uid: main-uid}
              target: {fleetName: p-1, previewName: p, previewUID: p, previewFleetRef: {name: main, uid: main-uid}, storageURL: "s3://previews/p-1"}
              selection: {source: main, objects: [{class: Cart, id: a}]}
        refused: *fixed
excuses:
  - rule: prefix must be one path segment
    change: drop oldSelf.hasValue()
    reason: &looser The spec never changes, so it differs only for a reservation that was stored under a looser CRD.
  - rule: a pool reserves the whole bucket
    change: drop oldSelf.hasValue()
    reason: *looser
