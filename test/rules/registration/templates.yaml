# Grant templates and metric queries name values, and run nothing.
anchors:
  - &read {name: read, format: aws-iam-statement}
  # With its quotes and comma, each string is 64 bytes of JSON.
  - &s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  - &kib [*s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s]
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRegistration
  metadata: {name: bucket}
  spec:
    sections: [backup-storage]
    label: Bucket
    mode: Optional
    serviceAccount: {namespace: plugins, name: bucket}
    deletionPolicies: [Delete]
    parameters: {type: object, properties: {region: {type: string}}}
    outputs: [{key: arn}]
cases:
  - name: every placeholder
    create:
      spec:
        grantTemplates:
          - <<: *read
            template:
              Resource: ["{{ .outputs.arn }}/{{ .namespace }}/{{ .claim }}/{{.request}}"]
              Condition: {"{{ .serviceAccount }}": "{{ .parameters.region }}", Limit: 9007199254740993}
        metricQueries: [{label: Memory, query: 'sum(memory{namespace="{{ .namespace }}",pod=~"{{ .pods }}"})'}]
    warnings: []
  - name: templates that do not parse
    create:
      spec:
        grantTemplates: [{<<: *read, template: {Resource: "{{ .request"}}]
        metricQueries: [{label: Size, query: up}, {label: Memory, query: "{{ end }}"}]
    refused:
      - {field: "spec.grantTemplates[0].template", message: 'InvalidTemplate: "{{ .request" does not parse'}
      - {field: "spec.metricQueries[1].query", message: does not parse}
  - name: what is no placeholder of a grant template
    steps:
      - create: {spec: {grantTemplates: [{<<: *read, template: {Resource: [{Nested: "{{ .cluster }}"}]}}]}}
        refused: &unknown {field: "spec.grantTemplates[0].template", message: "is not a placeholder; allowed: .namespace, .claim, .request"}
      - {create: {spec: {grantTemplates: [{<<: *read, template: {"{{ .cluster }}": in a key}}]}}, refused: *unknown}
      - {create: {spec: {grantTemplates: [{<<: *read, template: {Resource: "{{ .pods }}"}}]}}, refused: *unknown}
      - {create: {spec: {grantTemplates: [{<<: *read, template: {Resource: "{{ .parameters }}"}}]}}, refused: *unknown}
      - {create: {spec: {grantTemplates: [{<<: *read, template: {Resource: "{{ .claim | printf }}"}}]}}, refused: *unknown}
      - {create: {spec: {grantTemplates: [{<<: *read, template: {Resource: "{{ range .outputs }}*{{ end }}"}}]}}, refused: *unknown}
  - name: what is no placeholder of a query
    create: {spec: {metricQueries: [{label: Memory, query: "{{ .pod }}"}]}}
    refused: {field: "spec.metricQueries[0].query", message: is not a placeholder}
  - name: a parameter that the schema lacks
    create: {spec: {grantTemplates: [{<<: *read, template: {Resource: "{{ .parameters.regoin }}"}}]}}
    refused:
      field: spec.grantTemplates[0].template
      message: '{{ .parameters.regoin }} names no parameter of spec.parameters; did you mean "region"?'
  - name: an output that is not declared only warns
    create: {spec: {metricQueries: [{label: Size, query: "{{ .outputs.name }}"}]}}
    warnings: ["spec.metricQueries[0].query: UndeclaredOutput: {{ .outputs.name }} names no output of spec.outputs"]
  - name: a template of up to 16 KiB
    steps:
      - create: {spec: {grantTemplates: [{<<: *read, template: {Resource: [&kib15 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib], *kib]}}]}}
        refused: {field: "spec.grantTemplates[0].template", message: and the limit is 16384}
      - create: {spec: {grantTemplates: [{<<: *read, template: {Resource: *kib15}}]}}
  - name: a template of up to 32 levels
    steps:
      - create: {spec: {grantTemplates: [{<<: *read, template: {Resource: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}]}}
        refused: {field: "spec.grantTemplates[0].template", message: nests deeper than the limit of 32 levels}
      - create: {spec: {grantTemplates: [{<<: *read, template: {Resource: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}]}}
