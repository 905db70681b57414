anchors:
  - &url {field: spec.externalUrl, message: externalUrl must be a valid http or https URL}
  - &segment {field: spec.externalUrl, message: "externalUrl must carry no . or .. path segment: browsers remove them, and the operator does not"}
  - &query {field: spec.externalUrl, message: "externalUrl must carry no query and no fragment: the login callback is appended to it"}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaOptimize
  metadata: {name: reports, namespace: shop}
  spec: {version: 8.9.0, managementAuthRef: management, clusterRef: {name: orders}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            externalUrl: https://example.com:8443/.well/optimize..1
            webapp: {replicas: 2, resources: {limits: {memory: 2Gi}}, extraEnv: [{name: A, value: b}]}
            importer: {replicas: 1, podLabels: {team: shop}}
            indexReplicas: 0
            monitoring: {serviceMonitor: {enabled: true}}
      - update: {}
      - status: {status: {suspendedBy: StorageClaim, endpoints: [{name: optimize, service: reports, port: 8090, protocol: HTTP}]}}

  - name: all but the cluster can change
    update: {spec: {version: 8.9.1, managementAuthRef: other}}
  - name: the cluster cannot be changed or removed
    steps:
      - update: {spec: {clusterRef: {name: other}}}
        refused:
          field: spec.clusterRef
          message: "clusterRef is immutable: delete this CamundaOptimize and create a new one to attach it to another cluster"
      - {update: {spec: {clusterRef: {name: null}}}, refused: {field: spec.clusterRef.name, message: Required}}
      - {update: {spec: {clusterRef: null}}, refused: {field: spec.clusterRef, message: Required}}
      - {update: {spec: null}, refused: {field: spec, message: Required}}

  - {name: an importer of the default size, create: {spec: {importer: {}}}}
  - {name: no importer, create: {spec: {importer: {replicas: 0}}}}
  - name: two importers
    create: {spec: {importer: {replicas: 2}}}
    refused: {field: spec.importer.replicas, message: "importer.replicas must be 0 or 1: Optimize supports one active importer"}

  - {name: an http URL, create: {spec: {externalUrl: "http://optimize"}}}
  - {name: an empty URL, create: {spec: {externalUrl: ""}}, refused: *url}
  - {name: a URL of another scheme, create: {spec: {externalUrl: "ftp://optimize"}}, refused: *url}
  - {name: a URL without a host, create: {spec: {externalUrl: "https://:443/optimize"}}, refused: *url}
  - name: a comma
    create: {spec: {externalUrl: "https://example.com/a,b"}}
    refused: {field: spec.externalUrl, message: "externalUrl must carry no comma: Management Identity reads the callback list as comma-separated"}
  - name: a percent sign
    create: {spec: {externalUrl: "https://example.com/a%20b"}}
    refused: {field: spec.externalUrl, message: "externalUrl must carry no percent-encoded character: the operator passes the decoded path to Optimize"}
  - name: a backslash
    create: {spec: {externalUrl: 'https://example.com/a\b'}}
    refused: {field: spec.externalUrl, message: "externalUrl must carry no backslash: browsers read one in the path as a slash, and the operator does not"}
  - {name: a segment of one dot, create: {spec: {externalUrl: "https://example.com/./optimize"}}, refused: *segment}
  - {name: a last segment of two dots, create: {spec: {externalUrl: "https://example.com/optimize/.."}}, refused: *segment}
  - name: a final slash
    create: {spec: {externalUrl: "https://example.com/"}}
    refused: {field: spec.externalUrl, message: "externalUrl must not end with a slash: the login callback is appended to it"}
  - {name: a query, create: {spec: {externalUrl: "https://example.com/optimize?a"}}, refused: *query}
  - {name: a fragment, create: {spec: {externalUrl: "https://example.com/optimize#a"}}, refused: *query}
  - name: a space
    create: {spec: {externalUrl: "https://example.com/a b"}}
    refused:
      field: spec.externalUrl
      message: "externalUrl must carry no whitespace: Management Identity deletes whitespace from every root URL and the operator does not, so the two would register different callbacks"
