anchors:
  - &badLabel {field: spec.namespaceCreation.labels, message: namespaceCreation.labels must have valid label keys}
  - &badKey {field: spec.namespaceCreation.requiredLabelKeys, message: namespaceCreation.requiredLabelKeys must be valid label keys}
  - &longestKey ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk
  - &longPrefix pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/k
  - &chars64 kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: Environment
  metadata: {name: staging}
  spec:
    namespaceCreation:
      allowed: true
      labels: {team: shop, example.com/Cost_Center.1: ""}
      requiredLabelKeys: [team, example.com/owner]
cases:
  - name: keys with and without a prefix
    create: {}
  - name: the environment label
    create: {spec: {namespaceCreation: {labels: {fleet.camunda.io/environment: production}}}}
    refused: {field: spec.namespaceCreation.labels, message: the environment label is set by the app}
  - name: the environment label as a required key
    create: {spec: {namespaceCreation: {requiredLabelKeys: [team, fleet.camunda.io/environment]}}}
    refused: {field: spec.namespaceCreation.requiredLabelKeys, message: the environment label is set by the app}
  - name: malformed keys
    steps:
      - create: {spec: {namespaceCreation: {labels: {cost center: a}, requiredLabelKeys: [team, cost center]}}}
        refused: &both [*badLabel, *badKey]
      - {create: {spec: {namespaceCreation: {labels: {"": a}, requiredLabelKeys: [""]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {a/b/c: a}, requiredLabelKeys: [a/b/c]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {/team: a}, requiredLabelKeys: [/team]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {Example.com/team: a}, requiredLabelKeys: [Example.com/team]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {team-: a}, requiredLabelKeys: [team-]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {*chars64 : a}, requiredLabelKeys: [*chars64]}}}, refused: *both}
      - {create: {spec: {namespaceCreation: {labels: {*longPrefix : a}, requiredLabelKeys: [*longPrefix]}}}, refused: *both}
  - name: malformed values
    create: {spec: {namespaceCreation: {labels: {spaced: a b, long: *chars64}}}}
    refused:
      - {field: spec.namespaceCreation.labels.spaced, message: should match}
      - {field: spec.namespaceCreation.labels.long, message: Too long}
  - name: a required key twice
    create: {spec: {namespaceCreation: {requiredLabelKeys: [team, team]}}}
    refused: {field: "spec.namespaceCreation.requiredLabelKeys[1]", message: Duplicate value}
  - name: 32 labels and 16 required keys, the longest among them
    create: &largest
      spec:
        namespaceCreation:
          labels: {*longestKey : vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv,
            k1: v, k2: v, k3: v, k4: v, k5: v, k6: v, k7: v, k8: v, k9: v, k10: v,
            k11: v, k12: v, k13: v, k14: v, k15: v, k16: v, k17: v, k18: v, k19: v, k20: v,
            k21: v, k22: v, k23: v, k24: v, k25: v, k26: v, k27: v, k28: v, k29: v}
          requiredLabelKeys: [*longestKey, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15]
  - name: 33 labels and 17 required keys
    create: *largest
    jsonPatch:
      - {op: add, path: /spec/namespaceCreation/labels/more, value: v}
      - {op: add, path: /spec/namespaceCreation/requiredLabelKeys/-, value: more}
    refused:
      - {field: spec.namespaceCreation.labels, message: at most 32}
      - {field: spec.namespaceCreation.requiredLabelKeys, message: at most 16}
