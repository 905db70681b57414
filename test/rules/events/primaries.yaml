anchors:
  - &entry
    apiTypes: {group: apps.example.com, version: v1, kind: App}
    operatorBox: {observe: {events: {dbReady: {reason: DatabaseReady}}}}
  - &noEvents {field: "spec.crds[app].apiTypes.kind", message: an Event cannot be a primary}
base:
  apiVersion: fleetgate.io/v1alpha1
  kind: EventObserver
  metadata: {name: primaries}
  spec:
    crds:
      app: *entry
cases:
  - name: a kind with its plural
    create: {spec: {crds: {app: {apiTypes: {plural: apps}}}}}
  - name: a kind of the core group
    create: {spec: {crds: {app: {apiTypes: {group: null, kind: ConfigMap}}}}}
  - name: the kind can change
    update: {spec: {crds: {app: {apiTypes: {kind: Other}}}}}
  - name: no apiTypes
    create: {spec: {crds: {app: {apiTypes: null}}}}
    refused: {field: spec.crds.app.apiTypes, message: Required}
  - name: a version with its group in it
    create: {spec: {crds: {app: {apiTypes: {version: apps/v1}}}}}
    refused: {field: spec.crds.app.apiTypes.version, message: should match}

  - name: another group's kind named Event
    create: {spec: {crds: {app: {apiTypes: {kind: Event}}}}}
  - name: Events as primaries
    create: {spec: {crds: {app: {apiTypes: {group: events.k8s.io, kind: Event}}}}}
    refused: *noEvents
  - name: core Events as primaries
    create: {spec: {crds: {app: {apiTypes: {group: null, kind: Event}}}}}
    refused: *noEvents

  - name: several kinds
    create: {spec: {crds: {my-other.App_2: *entry}}}
  - name: a name with a space
    create: {spec: {crds: {my app: *entry}}}
    refused: {field: spec.crds, message: a name in crds must be}
  - name: no kind
    create: {spec: {crds: {app: null}}}
    refused: {field: spec.crds, message: at least 1}

  - name: a checkpoint
    status:
      status:
        checkpoints:
          app: {resourceVersion: "42", time: "2030-01-01T00:00:00Z", uids: [0b0e6a3c-2f0e-4c58-9a57-0d5b1f6c7e11]}
