base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    attachments:
      optimize: {managementAuthConfigRef: management}
      backupSchedule: {schedule: 0 2 * * *}
cases:
  - name: attachments are admitted, and said not to run
    create: {}
    stored: {spec: {attachments: {backupSchedule: {retained: null}}}}
    warnings: ["spec.attachments: NotActedOn: attachments are validated but not acted on"]

  - name: Optimize without its auth config
    create: {spec: {attachments: {optimize: {managementAuthConfigRef: null}}}}
    refused: {field: spec.attachments.optimize.managementAuthConfigRef, message: Required value}
  - name: Optimize has at most one importer
    steps:
      - create: {spec: {attachments: {optimize: {importer: {}, webapp: {replicas: 2}}}}}
      - update: {spec: {attachments: {optimize: {importer: {replicas: 0}}}}}
      - update: {spec: {attachments: {optimize: {importer: {replicas: 1}}}}}
      - update: {spec: {attachments: {optimize: {importer: {replicas: 2}}}}}
        refused:
          field: spec.attachments.optimize.importer.replicas
          message: "importer.replicas must be 0 or 1: Optimize supports one active importer"
  - name: negative index replicas
    create: {spec: {attachments: {optimize: {indexReplicas: -1}}}}
    refused: {field: spec.attachments.optimize.indexReplicas, message: greater than or equal to 0}
  - name: a plain URL for Optimize
    create: {spec: {attachments: {optimize: {externalUrl: "https://example.com:8443/optimize"}}}}
  - name: URLs that Optimize cannot have
    steps:
      - create: {spec: {attachments: {optimize: {externalUrl: ""}}}}
        refused: {field: spec.attachments.optimize.externalUrl, message: externalUrl must be a valid http or https URL}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/a,b"}}}}
        refused: {message: externalUrl must carry no comma}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/a%2Fb"}}}}
        refused: {message: externalUrl must carry no percent-encoded character}
      - create: {spec: {attachments: {optimize: {externalUrl: 'https://example.com/a\b'}}}}
        refused: {message: externalUrl must carry no backslash}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/../b"}}}}
        refused: {message: externalUrl must carry no . or .. path segment}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/"}}}}
        refused: {message: externalUrl must not end with a slash}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/a?b"}}}}
        refused: {message: externalUrl must carry no query and no fragment}
      - create: {spec: {attachments: {optimize: {externalUrl: "https://example.com/a b"}}}}
        refused: {message: externalUrl must carry no whitespace}

  - name: retention gets its defaults once it is named
    create: {spec: {attachments: {backupSchedule: {retained: {}}}}}
    stored: {spec: {attachments: {backupSchedule: {retained: {completed: 7, failed: 3}}}}}
  - name: a schedule of six fields
    create: {spec: {attachments: {backupSchedule: {schedule: 0 0 2 * * *}}}}
    refused: {field: spec.attachments.backupSchedule.schedule, message: should match}
  - name: a schedule that does not parse
    create: {spec: {attachments: {backupSchedule: {schedule: 61 2 * * *}}}}
    refused: {field: spec.attachments.backupSchedule.schedule, message: 'InvalidSchedule: "61 2 * * *" is not a cron schedule'}
