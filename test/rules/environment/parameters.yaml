# An Environment against the objects that it names.
anchors:
  # With its quotes and comma, each string is 64 bytes of JSON.
  - &s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  - &kib [*s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s]
  - &kib16 [*kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib, *kib]
given:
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
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: Environment
  metadata: {name: staging}
  spec:
    platformConfigRef: my-platform-config
    presets: {camundaCluster: [small]}
    releases: {allowed: [camunda-8-9-0]}
    sections: {backup-storage: {allowed: [bucket]}}
cases:
  - name: values need not be complete, nor fit the rules between them
    create: {spec: {parameters: {bucket: {lockDays: {value: 365}, quotaBytes: {value: 9007199254740993}}}}}
    warnings: []
  - name: an Environment that no claim uses is deleted quietly
    delete: {}
    warnings: []
  - name: each kind of object that does not exist
    create:
      spec:
        platformConfigRef: other
        presets: {camundaCluster: [small, large], elasticsearchCluster: [search], databaseServer: [postgres]}
        releases: {allowed: [next]}
        sections: {monitoring: {allowed: [dashboards]}}
        parameters: {alerts: {anything: {value: 1}}}
    warnings:
      - 'spec.platformConfigRef: InvalidReference: CamundaPlatformConfig "other" does not exist'
      - 'spec.presets.camundaCluster[1]: InvalidReference: CamundaClusterPreset "large"'
      - 'spec.presets.elasticsearchCluster[0]: InvalidReference: ElasticsearchClusterPreset "search"'
      - 'spec.presets.databaseServer[0]: InvalidReference: DatabaseServerPreset "postgres"'
      - 'spec.releases.allowed[0]: InvalidReference: CamundaRelease "next"'
      - 'spec.sections[monitoring]: InvalidReference: PluginSection "monitoring"'
      - 'spec.sections[monitoring].allowed[0]: InvalidReference: PluginRegistration "dashboards"'
      - 'spec.parameters[alerts]: InvalidReference: PluginRegistration "alerts"'

  - name: a parameter that the schema lacks
    create: {spec: {parameters: {bucket: {regoin: {claimEditable: true}}}}}
    refused:
      field: spec.parameters[bucket][regoin]
      message: 'InvalidParameters: registration "bucket" has no parameter "regoin"; did you mean "region"?'
  - name: values that break the schema
    create: {spec: {parameters: {bucket: {retentionDays: {value: 0}, quotaBytes: {value: 2}}, elasticsearch: {overrides: {value: {replicas: many}}}}}}
    refused:
      - {field: "spec.parameters[bucket][retentionDays].value", message: greater than or equal to 1}
      - {field: "spec.parameters[bucket][quotaBytes].value", message: the quota must be odd}
      - {field: "spec.parameters[elasticsearch][overrides].value.replicas", message: must be of type integer}
  - name: a choice for a list is an item or a whole list
    create:
      spec:
        parameters:
          bucket:
            mirrors:
              claimEditable: true
              allowed: [&europe {name: europe, label: Europe, value: eu-north-1}, {name: all, label: All, value: [eu-north-1, us-east-1]}]
  - name: a choice that is neither
    create: {spec: {parameters: {bucket: {mirrors: {claimEditable: true, allowed: [*europe, {name: one, label: One, value: 1}]}}}}}
    refused: {field: "spec.parameters[bucket][mirrors].allowed[1].value", message: must be of type}
  - name: a value past 64 KiB
    create: {spec: {parameters: {bucket: {tags: {value: {a: [*kib16, *kib16, *kib16, *kib16]}}}}}}
    refused: {field: "spec.parameters[bucket][tags].value", message: and the limit is 65536}
  - name: a value that a later schema refuses blocks no other change
    steps:
      - create: {spec: {parameters: {bucket: {retentionDays: {value: 7}}}}}
      - object: {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration, metadata: {name: bucket}}
        update: {spec: {parameters: {properties: {retentionDays: {minimum: 14}}}}}
      - {update: {spec: {displayName: Staging}}, warnings: [greater than or equal to 14]}
      - update: {spec: {parameters: {bucket: {retentionDays: {value: 8}}}}}
        refused: {field: "spec.parameters[bucket][retentionDays].value", message: greater than or equal to 14}
