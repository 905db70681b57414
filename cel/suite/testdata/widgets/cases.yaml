base:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: w, namespace: shop}
  spec: {parts: [a, b]}
cleanup: {metadata: {labels: null}}
anchors:
  plain: &plain {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {plain: "true"}}}
  other: &other {apiVersion: example.com/v1, kind: Widget, metadata: {name: other, namespace: shop}, spec: {}, status: {phase: Done}}
cases:
  - name: defaults are stored
    create: {}
    stored: {spec: {size: 1, colour: null}}
  - name: a rule on the root
    create: {metadata: {name: reserved}}
    refused: {message: the name is reserved}
  - name: an unknown field
    create: {spec: {color: red}}
    refused: {message: unknown field}
  - name: a sequence
    steps:
      - update: {spec: {size: 3}}
      - update: {spec: {size: 2}}
        refused: {field: spec.size, message: cannot shrink}
      - update: {spec: {size: 9}}
        dryRun: true
      - update: {}
        jsonPatch: [{op: remove, path: /spec/parts/0}]
        stored: {spec: {size: 3, parts: [b]}}
      - status: {status: {phase: Busy}}
      - status: {status: {phase: Done}}
      - delete: {}
      - create: {}
  - name: a given object has its status
    given: [*other]
    steps:
      - object: *other
        status: {status: {phase: Busy}}
        refused: {field: status.phase, message: Done is final}
      - object: *other
        update: {spec: {size: 5}}
  - name: a given object that was changed is given anew
    given: [*other]
    object: *other
    update: {spec: {size: 2}}
  - name: a name is taken once
    steps:
      - create: {}
      - create: {}
        refused: {message: already exists}
  - name: a labelled namespace
    given: [*plain]
    create: {spec: {colour: red}}
    warnings: [prefers no colour]
  - name: a namespace that is not given has no labels
    create: {spec: {colour: red}}
    warnings: []
  - name: a labelled namespace admits no colour quietly
    given: [*plain]
    create: {}
    warnings: []
  - name: users
    steps:
      - update: {metadata: {labels: {keep: "true"}}}
        as: {user: ann}
      - delete: {}
        as: {user: ann}
        refused: {message: takes the verb discard}
      - delete: {}
        as: {user: ann, can: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"], namespace: shop}]}
        refused: {message: takes the verb discard}
      - delete: {}
        as: {user: ann, can: [{apiGroups: [example.com], resources: [widgets], verbs: [discard]}]}
  - name: a locked widget with a finalizer is cleaned up
    steps:
      - create: {metadata: {labels: {locked: "true"}, finalizers: [example.com/hold]}}
      - delete: {}
        refused: {message: the widget is locked}
  - name: the options of a delete
    steps:
      - delete: {propagationPolicy: Orphan}
        refused: {message: takes its parts along}
      - delete: {propagationPolicy: Background}
  - name: a finalizer holds a deleted widget
    steps:
      - create: {metadata: {finalizers: [example.com/hold]}}
      - delete: {}
      - update: {metadata: {finalizers: null}}
      - create: {}
---
base: {apiVersion: v1, kind: Namespace, metadata: {name: yard}}
cases:
  - name: a namespace as base
    update: {metadata: {labels: {a: b}}}
    stored: {metadata: {labels: {a: b}}}
  - name: a namespace is created again
    create: {metadata: {labels: {c: d}}}
    stored: {metadata: {labels: {a: null, c: d}}}
  - name: a namespace is deleted
    delete: {}
  - name: a subresource
    steps:
      - {update: {}, subresource: finalize}
      - update: {metadata: {labels: {sneaked: "true"}}}
        subresource: finalize
        refused: {message: guarded}
---
base: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}
cases:
  - name: a dry run on an object of the cluster
    delete: {}
    dryRun: true
    refused: {message: guarded}
