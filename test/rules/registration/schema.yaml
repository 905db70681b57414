# spec.parameters is a schema as in a CRD, and the registration's other fields must fit it.
anchors:
  # With its quotes and comma, each string is 64 bytes of JSON.
  - &s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  - &kib [*s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s]
  - &kib16 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib]
  - &kib15 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib]
  - &kib64 [*kib16, *kib16, *kib16, *kib16]
  - &kib63 [*kib16, *kib16, *kib16, *kib15]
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
    parameters:
      type: object
      required: [region]
      properties:
        region: {type: string}
        retentionDays: {type: integer, minimum: 1, default: 30}
        tags: {type: object, x-kubernetes-preserve-unknown-fields: true}
cases:
  - name: values need not give what is required
    create: {spec: {parameterValues: {retentionDays: 9007199254740993}, claimEditable: [region, tags]}}
    stored: {spec: {parameterValues: {retentionDays: 9007199254740993}}}
    warnings: []
  - name: without a schema, any name and value
    create: {spec: {parameters: null, parameterValues: {size: 1}, claimEditable: [colour]}}
  - name: a transition rule, and another vendor's keyword
    create: {spec: {parameters: {properties: {region: {x-widget: map, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}

  - name: no schema at all
    create: {spec: {parameters: [region]}}
    refused: {field: spec.parameters, message: "InvalidSchema: this is not an OpenAPI v3 schema"}
  - name: a schema of a string
    create: {spec: {parameters: {type: string, required: null, properties: null}}}
    refused: {field: spec.parameters.type, message: 'InvalidSchema: must be one of "object" (got "string")'}
  - name: a property without a type
    create: {spec: {parameters: {properties: {region: {type: null}}}}}
    refused: {field: "spec.parameters.properties[region].type", message: "InvalidSchema: must not be empty"}
  - name: a reference
    create: {spec: {parameters: {properties: {region: {$ref: "#/definitions/region"}}}}}
    refused: {field: "spec.parameters.properties[region].$ref", message: not supported}
  - name: a misspelt keyword
    create: {spec: {parameters: {properties: {retentionDays: {maximun: 365}}}}}
    refused: {field: "spec.parameters.properties[retentionDays].maximun", message: 'unknown schema keyword; did you mean "maximum"?'}
  - name: a misspelt keyword of a rule
    create: {spec: {parameters: {properties: {region: {x-kubernetes-validations: [{rule: self == oldSelf, mesage: fixed}]}}}}}
    refused: {field: "spec.parameters.properties[region].x-kubernetes-validations[0].mesage", message: 'did you mean "message"?'}
  - name: keywords and properties of the wrong type
    create: {spec: {parameters: {properties: {region: {required: true}, retentionDays: {minimum: "1"}, zone: string}}}}
    refused:
      - {field: "spec.parameters.properties[region].required", message: must be a list of names}
      - {field: "spec.parameters.properties[retentionDays].minimum", message: 'must be a number (got "1")'}
      - {field: "spec.parameters.properties[zone]", message: must be a schema}
  - name: a required name that the schema lacks
    create: {spec: {parameters: {required: [regoin]}}}
    refused: {field: "spec.parameters.required[0]", message: 'InvalidSchema: spec.parameters has no parameter "regoin"; did you mean "region"?'}
  - name: a pattern that does not compile
    create: {spec: {parameters: {properties: {region: {pattern: "eu-("}}}}}
    refused: {field: "spec.parameters.properties[region].pattern", message: must be a valid regular expression}
  - name: a default that breaks its own bound
    create: {spec: {parameters: {properties: {retentionDays: {default: 0}}}}}
    refused: {field: "spec.parameters.properties[retentionDays].default", message: "InvalidSchema: should be greater than or equal to 1 (got 0)"}
  - name: a rule that does not compile
    create: {spec: {parameters: {x-kubernetes-validations: [{rule: self.zone != ''}]}}}
    refused: {field: "spec.parameters.x-kubernetes-validations[0].rule", message: undefined field 'zone'}
  - name: a rule that the oldest supported server could not compile
    create: {spec: {parameters: {properties: {region: {maxLength: 45, x-kubernetes-validations: [{rule: isIP(self)}]}}}}}
    refused: {field: "spec.parameters.properties[region].x-kubernetes-validations[0].rule", message: on Kubernetes 1.30}
  - name: a rule is over budget until its list is bounded
    steps:
      - create:
          spec:
            parameters:
              properties:
                ports: &ports {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
        refused: {field: "spec.parameters.properties[ports].x-kubernetes-validations[0].rule", message: estimated rule cost exceeds budget}
      - create: {spec: {parameters: {properties: {ports: {<<: *ports, maxItems: 16}}}}}

  - name: values that are no object
    create: {spec: {parameterValues: [30]}}
    refused: {field: spec.parameterValues, message: "InvalidParameters: parameterValues is not a JSON object"}
  - name: values that break the schema
    create: {spec: {parameterValues: {retentionDays: 0, regoin: eu-west-1}}}
    refused:
      - {field: spec.parameterValues.retentionDays, message: 'of registration "bucket": should be greater than or equal to 1 (got 0)'}
      - {field: spec.parameterValues.regoin, message: 'did you mean "region"?'}
  - name: each kind of fault in a value reads plainly
    create:
      spec:
        parameters:
          properties:
            tier: {type: string, enum: [gold, silver]}
            since: {type: string, format: date}
            code: {type: string, maxLength: 2}
            zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
        parameterValues: {retentionDays: "7", tier: gld, since: soon, code: long, zones: [a, a]}
    refused:
      - {field: spec.parameterValues.retentionDays, message: '"bucket": must be of type integer, not string'}
      - {field: spec.parameterValues.tier, message: '"bucket": must be one of "gold", "silver" (got "gld")'}
      - {field: spec.parameterValues.since, message: '"bucket": must be of type date (got "soon")'}
      - {field: spec.parameterValues.code, message: '"bucket": may not be more than 2'}
      - {field: "spec.parameterValues.zones[1]", message: '"bucket": is listed twice (got "a")'}
  - name: an editable name that the schema lacks
    create: {spec: {claimEditable: [region, retentionDay]}}
    refused: {field: "spec.claimEditable[1]", message: 'spec.parameters has no parameter "retentionDay"; did you mean "retentionDays"?'}
  - name: a schema cannot be changed from under the values
    steps:
      - create: {spec: {parameterValues: {retentionDays: 7}}}
      - update: {spec: {parameters: {properties: {retentionDays: {minimum: 14}}}}}
        refused: {field: spec.parameterValues.retentionDays, message: greater than or equal to 14}

  - name: a schema of up to 128 KiB
    steps:
      - create: {spec: {parameters: {example: [*kib64, *kib64]}}}
        refused: {field: spec.parameters, message: and the limit is 131072}
      - {create: {spec: {parameters: {example: [*kib64, *kib63]}}}, dryRun: true}
  - name: a schema of up to 32 levels
    steps:
      - create: {spec: {parameters: {example: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}}
        refused: {field: spec.parameters, message: nests deeper than the limit of 32 levels}
      - create: {spec: {parameters: {example: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}}
  - name: values of up to 64 KiB
    steps:
      - create: {spec: {parameterValues: {tags: {a: *kib64}}}}
        refused: {field: spec.parameterValues, message: and the limit is 65536}
      - {create: {spec: {parameterValues: {tags: {a: *kib63}}}}, dryRun: true}
