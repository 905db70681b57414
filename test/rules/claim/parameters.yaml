# A selection's parameters: who may set them, and their schema. The namespace
# shop has an Environment; the second document has none.
anchors:
  - &storage {section: secondary-storage, registration: existing-secondary-storage, parameters: {name: shared}}
  - &bucket {section: backup-storage, registration: bucket}
  - &elasticsearch {section: secondary-storage, registration: elasticsearch}
  # With its quotes and comma, each string is 64 bytes of JSON.
  - &s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  - &kib [*s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s]
  - &kib16 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib]
  - &kib15 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib]
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {fleet.camunda.io/environment: production}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - apiVersion: plugins.camunda.io/v1alpha1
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
        x-kubernetes-validations:
          - {rule: "!has(self.lockDays) || self.lockDays <= self.retentionDays", message: a lock cannot outlast the retention}
        properties:
          region: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: a bucket cannot move}]}
          retentionDays: {type: integer, minimum: 1, default: 30}
          lockDays: {type: integer}
          quotaBytes: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 1, message: the quota must be odd}]}
          mirrors: {type: array, maxItems: 2, items: {type: string}}
          tags: {type: object, x-kubernetes-preserve-unknown-fields: true}
      parameterValues: {region: eu-west-1, retentionDays: 7}
      claimEditable: [region]
  - apiVersion: fleet.camunda.io/v1alpha1
    kind: Environment
    metadata: {name: production}
    spec:
      platformConfigRef: my-platform-config
      presets: {camundaCluster: [small]}
      releases: {allowed: [camunda-8-9-0], default: camunda-8-9-0}
      sections:
        secondary-storage: {allowed: [existing-secondary-storage, elasticsearch]}
        backup-storage: {allowed: [bucket]}
      parameters:
        existing-secondary-storage: {name: {claimEditable: true}}
        elasticsearch:
          overrides: {claimEditable: true}
          preset: {value: es-small, claimEditable: true, allowed: [{name: large, label: Large, value: es-large}]}
        bucket:
          retentionDays: {value: 90, claimEditable: true}
          lockDays: {claimEditable: true}
          quotaBytes: {value: 9007199254740993}
          tags: {claimEditable: true}
          mirrors:
            claimEditable: true
            allowed: [{name: europe, label: Europe, value: eu-north-1}, {name: america, label: America, value: us-east-1}]
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec: {presetRef: small}
cases:
  - name: the policy gives every value, and the claim its release
    create: {spec: {plugins: [*elasticsearch, *bucket]}}
    warnings: []
  - name: an editable parameter
    create: {spec: {plugins: [*storage, {<<: *bucket, parameters: {retentionDays: 1}}]}}
    warnings: []
  - name: parameters that are no object
    create: {spec: {plugins: [{<<: *storage, parameters: shared}, {<<: *bucket, parameters: [1]}]}}
    refused:
      - {field: "spec.plugins[0].parameters", message: 'NotAllowed: the parameters of the selection of section "secondary-storage" are not a JSON object'}
      - {field: "spec.plugins[1].parameters", message: are not a JSON object}
  - name: the Environment alone says what is editable
    create: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1}}]}}
    refused:
      field: spec.plugins[0].parameters.region
      message: 'NotAllowed: parameter "region" of registration "bucket" is not claim-editable'
  - name: a misspelt parameter
    create: {spec: {plugins: [{<<: *bucket, parameters: {retentionDay: 1}}]}}
    refused: {field: "spec.plugins[0].parameters.retentionDay", message: 'did you mean "retentionDays"?'}
  - name: a fixed parameter may be repeated, to its last digit
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {quotaBytes: 9007199254740992}}]}}
        refused: {field: "spec.plugins[0].parameters.quotaBytes", message: is not claim-editable}
      - create: &repeated {spec: {plugins: [{<<: *bucket, parameters: {region: eu-west-1, quotaBytes: 9007199254740993}}]}}
        stored: *repeated

  - name: a choice by name, and a list of them
    create: {spec: {plugins: [{<<: *elasticsearch, parameters: {preset: large}}, {<<: *bucket, parameters: {mirrors: [america, europe]}}]}}
    warnings: []
  - name: a choice's value in place of its name
    create: {spec: {plugins: [{<<: *bucket, parameters: {mirrors: [europe, us-east-1]}}]}}
    refused:
      field: spec.plugins[0].parameters.mirrors
      message: 'NotAllowed: parameter "mirrors" of registration "bucket" has the name "us-east-1", which is not one of europe, america'
  - name: what is neither a name nor a list of names
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {mirrors: null}}]}}
        refused: &noName
          field: spec.plugins[0].parameters.mirrors
          message: 'NotAllowed: parameter "mirrors" of registration "bucket" takes a name of its choices or a list of names'
      - {create: {spec: {plugins: [{<<: *bucket, parameters: {mirrors: [europe, 1]}}]}}, refused: *noName}
      - {create: {spec: {plugins: [{<<: *bucket, parameters: {mirrors: {name: europe}}}]}}, refused: *noName}
  - name: the schema judges what the choices stand for
    create: {spec: {plugins: [{<<: *bucket, parameters: {mirrors: europe}}]}}
    refused: {field: "spec.plugins[0].parameters.mirrors", message: must be of type array}

  - name: a value out of bounds
    create: {spec: {plugins: [*storage, {<<: *bucket, parameters: {retentionDays: 0}}]}}
    refused: {field: "spec.plugins[1].parameters.retentionDays", message: greater than or equal to 1}
  - name: a value of another type
    create: {spec: {plugins: [*storage, {<<: *bucket, parameters: {retentionDays: "30"}}]}}
    refused: {field: "spec.plugins[1].parameters.retentionDays", message: must be of type integer}
  - name: a required parameter that nobody gives
    create: {spec: {plugins: [{<<: *storage, parameters: {}}]}}
    refused: {field: "spec.plugins[0].parameters.name", message: a value is required; set it here}
  - name: a rule across parameters sees the Environment's value, not the registration's
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {lockDays: 91}}]}}
        refused: {field: "spec.plugins[0].parameters", message: a lock cannot outlast the retention}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {lockDays: 90}}]}}
  - name: the overrides of a built-in
    steps:
      - create: {spec: {plugins: [{<<: *elasticsearch, parameters: {overrides: {replica: 3, replicas: 0, storageSize: big}}}]}}
        refused:
          - {field: "spec.plugins[0].parameters.overrides.replica", message: 'the schema has no such name; did you mean "replicas"?'}
          - {field: "spec.plugins[0].parameters.overrides.replicas", message: greater than or equal to 1}
          - {field: "spec.plugins[0].parameters.overrides.storageSize", message: must be a quantity such as 10Gi}
      - create:
          spec:
            plugins:
              - <<: *elasticsearch
                parameters:
                  overrides: {replicas: 3, storageSize: 64Gi, podLabels: {team: shop}, resources: {limits: {cpu: 2}}, scheduling: {tolerations: []}}

  - name: parameters of up to 64 KiB
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {tags: {a: [*kib16, *kib16, *kib16, *kib16]}}}]}}
        refused: {field: "spec.plugins[0].parameters", message: and the limit is 65536}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {tags: {a: [*kib16, *kib16, *kib16, *kib15]}}}]}}
        dryRun: true
  - name: parameters of up to 32 levels
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {tags: {a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}}]}}
        refused: {field: "spec.plugins[0].parameters", message: nests deeper than the limit of 32 levels}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {tags: {a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}}}]}}
---
anchors:
  - &bucket {section: backup-storage, registration: bucket}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - apiVersion: plugins.camunda.io/v1alpha1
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
        x-kubernetes-validations:
          - {rule: "!has(self.lockDays) || self.lockDays <= self.retentionDays", message: a lock cannot outlast the retention}
        properties:
          region: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: a bucket cannot move}]}
          retentionDays: {type: integer, minimum: 1, default: 30}
          lockDays: {type: integer}
          quotaBytes: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 1, message: the quota must be odd}]}
          mirrors: {type: array, maxItems: 2, items: {type: string}}
          tags: {type: object, x-kubernetes-preserve-unknown-fields: true}
      parameterValues: {region: eu-west-1}
      claimEditable: [region, lockDays, quotaBytes]
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    plugins: [*bucket]
cases:
  - name: without an Environment the registration says what is editable
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {retentionDays: 7}}]}}
        refused: {field: "spec.plugins[0].parameters.retentionDays", message: "editable: lockDays, quotaBytes, region"}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1}}]}}
  - name: a built-in needs an Environment for its preset, and a release
    create: {spec: {plugins: [{section: secondary-storage, registration: elasticsearch}]}}
    refused:
      - {field: "spec.plugins[0].parameters.preset", message: have an Environment give it a value}
      - {field: "spec.plugins[0].parameters.releaseRef", message: set spec.releaseRef}
  - name: a rule sees the schema's default, which is not stored
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {lockDays: 31}}]}}
        refused: {field: "spec.plugins[0].parameters", message: a lock cannot outlast the retention}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {lockDays: 30}}]}}
        stored: {spec: {plugins: [{parameters: {retentionDays: null}}]}}
  - name: a rule sees a big integer whole
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {quotaBytes: 9007199254740992}}]}}
        refused: {field: "spec.plugins[0].parameters.quotaBytes", message: the quota must be odd}
      - create: {spec: {plugins: [{<<: *bucket, parameters: {quotaBytes: 9007199254740993}}]}}
  - name: an immutable parameter is neither changed nor dropped
    steps:
      - create: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1}}]}}
      - update: {spec: {plugins: [{<<: *bucket, parameters: {region: us-west-2}}]}}
        refused: &moved {field: "spec.plugins[0].parameters.region", message: a bucket cannot move}
      - {update: {spec: {plugins: [*bucket]}}, refused: *moved}
      - update: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1, lockDays: 1}}]}}
  - name: an optional immutable parameter is set once, and cannot be removed to be set anew
    given:
      - apiVersion: plugins.camunda.io/v1alpha1
        kind: PluginRegistration
        metadata: {name: vault}
        spec:
          sections: [backup-storage]
          label: Vault
          mode: Optional
          serviceAccount: {namespace: plugins, name: vault}
          deletionPolicies: [Delete]
          parameters:
            type: object
            properties:
              zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: a vault cannot move}]}
              key: {type: object, properties: {id: {type: string, x-kubernetes-validations: [{rule: oldSelf==self}]}}}
              days: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
          claimEditable: [zone, key, days]
    steps:
      - create: {spec: {plugins: [&vault {section: backup-storage, registration: vault}]}}
      - update: {spec: {plugins: [{<<: *vault, parameters: {zone: a, key: {id: k}, days: 7}}]}}
      - update: {spec: {plugins: [*vault]}}
        refused:
          - &removed {field: "spec.plugins[0].parameters.zone", message: a vault cannot move; it cannot be removed once set}
          - {field: "spec.plugins[0].parameters.key.id", message: is immutable}
      - {update: {spec: {plugins: [{<<: *vault, parameters: {zone: null, key: {id: k}}}]}}, refused: *removed}
      - update: {spec: {plugins: [{<<: *vault, parameters: {zone: a, key: {id: k}}}]}}
  - name: an immutable parameter keeps the policy's value
    steps:
      - {update: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1}}]}}, refused: *moved}
      - update: {spec: {plugins: [{<<: *bucket, parameters: {region: eu-west-1}}]}}
  - name: a reorder does not hide the change of an immutable parameter
    steps:
      - create: {spec: {plugins: [&access {section: access, registration: gateway}, *bucket]}}
      - {update: {spec: {plugins: [{<<: *bucket, parameters: {region: us-east-1}}, *access]}}, refused: *moved}
  - name: a claim can record 64 parameters of an option
    given:
      - &wide
        apiVersion: plugins.camunda.io/v1alpha1
        kind: PluginRegistration
        metadata: {name: wide}
        spec:
          sections: [access]
          label: Wide
          mode: Optional
          serviceAccount: {namespace: plugins, name: wide}
          deletionPolicies: [Delete]
          parameterValues: {
            p1: 1, p2: 1, p3: 1, p4: 1, p5: 1, p6: 1, p7: 1, p8: 1,
            p9: 1, p10: 1, p11: 1, p12: 1, p13: 1, p14: 1, p15: 1, p16: 1,
            p17: 1, p18: 1, p19: 1, p20: 1, p21: 1, p22: 1, p23: 1, p24: 1,
            p25: 1, p26: 1, p27: 1, p28: 1, p29: 1, p30: 1, p31: 1, p32: 1,
            p33: 1, p34: 1, p35: 1, p36: 1, p37: 1, p38: 1, p39: 1, p40: 1,
            p41: 1, p42: 1, p43: 1, p44: 1, p45: 1, p46: 1, p47: 1, p48: 1,
            p49: 1, p50: 1, p51: 1, p52: 1, p53: 1, p54: 1, p55: 1, p56: 1,
            p57: 1, p58: 1, p59: 1, p60: 1, p61: 1, p62: 1, p63: 1, p64: 1}
    steps:
      - {create: &wideClaim {spec: {plugins: [{section: access, registration: wide}]}}, dryRun: true}
      - {object: *wide, update: {spec: {parameterValues: {p65: 1}}}}
      - create: *wideClaim
        refused: {field: "spec.plugins[0].registration", message: "has 65 parameters, and a claim can record 64"}
