anchors:
  - &empty {field: "spec.crds[app].operatorBox.observe.events[e]", message: event entry must declare at least one matching or routing field}
  - &exactlyOne {field: "spec.crds[app].operatorBox.observe.events[e].keyFrom", message: exactly one of label or name}
base:
  apiVersion: fleetgate.io/v1alpha1
  kind: EventObserver
  metadata: {name: declarations}
  spec:
    crds:
      app:
        apiTypes: {group: apps.example.com, version: v1, kind: App}
        operatorBox:
          observe:
            events:
              dbReady:
                reason: DatabaseReady
                type: Normal
                regarding: {apiVersion: databases.example.com/v1, kind: Database, name: my-db}
cases:
  - name: reason, type and regarding
    create: {}
  - name: several declarations for one Event
    create:
      spec:
        crds:
          app:
            operatorBox:
              observe:
                events:
                  allDatabaseEvents: {regarding: {kind: Database}}
                  databaseWarnings: {type: Warning, regarding: {kind: Database}}
                  databaseWarning: {reason: DatabaseDegraded, type: Warning, reportingController: database.example.com/operator}

  # At least one matching or routing field
  - name: reason alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: x}}}}}}}}
  - name: action alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {action: x}}}}}}}}
  - name: type alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {type: x}}}}}}}}
  - name: reportingController alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reportingController: x}}}}}}}}
  - name: reportingInstance alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reportingInstance: x}}}}}}}}
  - name: namespace alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {namespace: x}}}}}}}}
  - name: an empty regarding alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {regarding: {}}}}}}}}}
  - name: an empty related alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {related: {}}}}}}}}}
  - name: keyFrom alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {name: my-operator}}}}}}}}}
  - name: an empty entry
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {}}}}}}}}
    refused: *empty
  - name: an entry with nothing after its name
    create: {}
    jsonPatch: [{op: add, path: /spec/crds/app/operatorBox/observe/events/e, value: null}]
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: at least one matching or routing field}
  - name: on alone
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {"on": [create]}}}}}}}}
    refused: *empty
  - name: only empty strings
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: "", action: "", type: "", reportingController: "", reportingInstance: "", namespace: ""}}}}}}}}
    refused: *empty
  - name: an entry emptied by an update
    update: {spec: {crds: {app: {operatorBox: {observe: {events: {dbReady: {reason: null, type: null, regarding: null}}}}}}}}
    refused: {message: at least one matching or routing field}
  - name: a declaration that names a kind to watch
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, apiVersion: v1, kind: Event}}}}}}}}
    refused: {message: unknown field}

  # on
  - name: on quoted
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, "on": [create, update, delete]}}}}}}}}
  - name: on unquoted
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, on: [create]}}}}}}}}
  - name: on empty
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, "on": []}}}}}}}}
  - name: on quoted with another value
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, "on": [create, patch]}}}}}}}}
    refused: {message: 'Unsupported value: "patch"'}
  - name: on unquoted with another value
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, on: [Create]}}}}}}}}
    refused: {message: 'Unsupported value: "Create"'}
  - name: on twice
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, "on": [create], "true": [delete]}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events[e].on", message: on is given twice}

  # keyFrom
  - name: a label
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: app.kubernetes.io/cr-owner}}}}}}}}}
  - name: a name and a namespace
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {name: my-operator, namespace: default}}}}}}}}}
  - name: a label beside empty strings
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: a, name: "", namespace: ""}}}}}}}}}
  - name: a name beside an empty label
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: "", name: a, namespace: b}}}}}}}}}
  - name: an empty keyFrom
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {reason: R, keyFrom: {}}}}}}}}}
    refused: *exactlyOne
  - name: empty label and name
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: "", name: ""}}}}}}}}}
    refused: *exactlyOne
  - name: a label and a name
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: a, name: b}}}}}}}}}
    refused: *exactlyOne
  - name: a namespace without a name
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {namespace: default}}}}}}}}}
    refused: *exactlyOne
  - name: a label and a namespace
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: a, namespace: b}}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events[e].keyFrom.namespace", message: cannot be combined with label}
  - name: a label that is no label key
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {label: "a b"}}}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events.e.keyFrom.label, message: should match}
  - name: a name with its namespace in it
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {keyFrom: {name: default/app}}}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events.e.keyFrom.name, message: should match}

  # regarding and related
  - name: every field of both
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {regarding: {apiVersion: apps/v1, kind: Deployment, name: a, namespace: b}, related: {apiVersion: v1, kind: Pod, name: c, namespace: d}}}}}}}}}
  - name: an apiVersion with two slashes
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {regarding: {apiVersion: a/b/v1}}}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events.e.regarding.apiVersion, message: should match}
  - name: a kind with its group in it
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {related: {kind: Deployment.apps}}}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events.e.related.kind, message: should match}
  - name: a field that a reference does not have
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {regarding: {kind: Database, uid: a}}}}}}}}}
    refused: {message: unknown field}
  - name: a namespace that cannot exist
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {e: {regarding: {namespace: Team_A}}}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events.e.regarding.namespace, message: should match}

  # Names
  - name: a name of one letter
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {a: {reason: R}}}}}}}}
  - name: a name with digits
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {s3Ready2: {reason: R}}}}}}}}
  - name: the longest name
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: {reason: R}}}}}}}}
  - name: a name with a dash
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {db-ready: {reason: R}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: 'event name "db-ready" must be camelCase'}
  - name: a name with an underscore
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {db_ready: {reason: R}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: 'event name "db_ready" must be camelCase'}
  - name: a name with a leading capital
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {DbReady: {reason: R}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: 'event name "DbReady" must be camelCase'}
  - name: a name with a leading digit
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {1st: {reason: R}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: 'event name "1st" must be camelCase'}
  - name: a name with 64 characters
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: {reason: R}}}}}}}}
    refused: {field: "spec.crds[app].operatorBox.observe.events", message: 'event name "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" must be camelCase'}
  - name: several bad names give one message, whatever their order
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {b-b: {reason: R}, c-c: {reason: R}, a-a: {reason: R}}}}}}}}
    refused: {message: several event names are not camelCase}
  - name: no declaration
    create: {spec: {crds: {app: {operatorBox: {observe: {events: {dbReady: null}}}}}}}
    refused: {field: spec.crds.app.operatorBox.observe.events, message: at least 1}
