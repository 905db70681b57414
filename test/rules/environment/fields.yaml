# What the CRD alone decides about an Environment.
anchors:
  - &most [
      n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11, n12, n13, n14, n15, n16,
      n17, n18, n19, n20, n21, n22, n23, n24, n25, n26, n27, n28, n29, n30, n31, n32,
      n33, n34, n35, n36, n37, n38, n39, n40, n41, n42, n43, n44, n45, n46, n47, n48,
      n49, n50, n51, n52, n53, n54, n55, n56, n57, n58, n59, n60, n61, n62, n63, n64]
  - &mostEntries {
      n1: {}, n2: {}, n3: {}, n4: {}, n5: {}, n6: {}, n7: {}, n8: {},
      n9: {}, n10: {}, n11: {}, n12: {}, n13: {}, n14: {}, n15: {}, n16: {},
      n17: {}, n18: {}, n19: {}, n20: {}, n21: {}, n22: {}, n23: {}, n24: {},
      n25: {}, n26: {}, n27: {}, n28: {}, n29: {}, n30: {}, n31: {}, n32: {},
      n33: {}, n34: {}, n35: {}, n36: {}, n37: {}, n38: {}, n39: {}, n40: {},
      n41: {}, n42: {}, n43: {}, n44: {}, n45: {}, n46: {}, n47: {}, n48: {},
      n49: {}, n50: {}, n51: {}, n52: {}, n53: {}, n54: {}, n55: {}, n56: {},
      n57: {}, n58: {}, n59: {}, n60: {}, n61: {}, n62: {}, n63: {}, n64: {}}
  - &choice {name: small, label: Small, value: 1}
  - &mostChoices [
      {<<: *choice, name: c1}, {<<: *choice, name: c2}, {<<: *choice, name: c3}, {<<: *choice, name: c4},
      {<<: *choice, name: c5}, {<<: *choice, name: c6}, {<<: *choice, name: c7}, {<<: *choice, name: c8},
      {<<: *choice, name: c9}, {<<: *choice, name: c10}, {<<: *choice, name: c11}, {<<: *choice, name: c12},
      {<<: *choice, name: c13}, {<<: *choice, name: c14}, {<<: *choice, name: c15}, {<<: *choice, name: c16},
      {<<: *choice, name: c17}, {<<: *choice, name: c18}, {<<: *choice, name: c19}, {<<: *choice, name: c20},
      {<<: *choice, name: c21}, {<<: *choice, name: c22}, {<<: *choice, name: c23}, {<<: *choice, name: c24},
      {<<: *choice, name: c25}, {<<: *choice, name: c26}, {<<: *choice, name: c27}, {<<: *choice, name: c28},
      {<<: *choice, name: c29}, {<<: *choice, name: c30}, {<<: *choice, name: c31}, {<<: *choice, name: c32}]
  - &chars64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &ready {type: Ready, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}
  - &releaseNotListed {field: spec.releases.default, message: releases.default must be one of releases.allowed}
  - &defaultNotListed {field: "spec.sections[a].default", message: default must be one of allowed}
  - &nothingAllowed {field: "spec.sections[a].allowed", message: required needs at least one registration in allowed}
  - &notEditable {field: "spec.parameters[one][size].allowed", message: "allowed needs claimEditable: true"}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: Environment
  metadata: {name: staging}
  spec: {}
cases:
  - name: the minimal Environment deletes by default
    create: {}
    stored: {spec: {deletionPolicy: Delete}}
    warnings: []
  - name: no spec
    create: {spec: null}
    refused: {field: spec, message: Required value}
  - name: a name of 63 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 64 characters
    create: {metadata: {name: *chars64}}
    refused: {field: metadata.name, message: "metadata.name must be at most 63 characters, because it is used as a label value"}
  - name: the longest display name, and a colour
    create: {spec: {displayName: *chars64, color: "#00aaFF", deletionPolicy: Orphan}}
  - name: a longer display name, a short colour and an unknown deletion policy
    create: {spec: {displayName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, color: "#0af", deletionPolicy: Keep}}
    refused:
      - {field: spec.displayName, message: Too long}
      - {field: spec.color, message: should match}
      - {field: spec.deletionPolicy, message: Unsupported value}

  - name: a default release must be listed
    steps:
      - create: {spec: {releases: {}}}
      - update: {spec: {releases: {default: ""}}}
      - {update: {spec: {releases: {default: new}}}, refused: *releaseNotListed}
      - {update: {spec: {releases: {default: new, allowed: [old]}}}, refused: *releaseNotListed}
      - update: {spec: {releases: {default: new, allowed: [old, new]}}}
  - name: a default option must be listed
    steps:
      - create: {spec: {sections: {a: {}}}}
      - update: {spec: {sections: {a: {default: ""}}}}
      - {update: {spec: {sections: {a: {default: two}}}}, refused: *defaultNotListed}
      - {update: {spec: {sections: {a: {default: two, allowed: [one]}}}}, refused: *defaultNotListed}
      - update: {spec: {sections: {a: {default: two, allowed: [one, two]}}}}
  - name: a required section must allow something
    steps:
      - create: {spec: {sections: {a: {required: false}}}}
      - {update: {spec: {sections: {a: {required: true}}}}, refused: *nothingAllowed}
      - {update: {spec: {sections: {a: {required: true, allowed: []}}}}, refused: *nothingAllowed}
      - update: {spec: {sections: {a: {required: true, allowed: [one]}}}}
  - name: only an editable parameter has choices
    steps:
      - create: {spec: {parameters: {one: {size: {value: 1}}}}}
      - update: {spec: {parameters: {one: {size: {allowed: []}}}}}
      - {update: {spec: {parameters: {one: {size: {allowed: [*choice]}}}}}, refused: *notEditable}
      - {update: {spec: {parameters: {one: {size: {allowed: [*choice], claimEditable: false}}}}}, refused: *notEditable}
      - update: {spec: {parameters: {one: {size: {allowed: [*choice], claimEditable: true}}}}}
  - name: an empty section name
    create: {spec: {sections: {"": {}}}}
    refused: {field: spec.sections, message: sections cannot have an empty section name}
  - name: an empty registration name
    create: {spec: {parameters: {"": {}}}}
    refused: {field: spec.parameters, message: parameters cannot have an empty registration name}
  - name: empty names in lists
    create: {spec: {presets: {camundaCluster: [""], elasticsearchCluster: [""], databaseServer: [""]}, releases: {allowed: [""]}}}
    refused:
      - {field: "spec.presets.camundaCluster[0]", message: at least 1 chars}
      - {field: "spec.presets.elasticsearchCluster[0]", message: at least 1 chars}
      - {field: "spec.presets.databaseServer[0]", message: at least 1 chars}
      - {field: "spec.releases.allowed[0]", message: at least 1 chars}
  - name: a choice without a value, with a name and a label that are too long
    create: {spec: {parameters: {one: {size: {claimEditable: true, allowed: [{name: *chars64, label: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}]}}}}}
    refused:
      - {field: "spec.parameters.one.size.allowed[0].value", message: Required value}
      - {field: "spec.parameters.one.size.allowed[0].name", message: Too long}
      - {field: "spec.parameters.one.size.allowed[0].label", message: Too long}
  - name: a value is any JSON
    create: &values
      spec:
        parameters:
          one: {text: {value: a}, flag: {value: false}, list: {value: [1, a]}, object: {value: {a: {b: 1.5}}}, big: {value: 9007199254740993}}
    stored: *values
  - name: list entries twice
    create:
      spec:
        presets: {camundaCluster: [small, small]}
        releases: {allowed: [new, new]}
        sections: {a: {allowed: [one, one]}}
        parameters: {one: {size: {claimEditable: true, allowed: [*choice, {<<: *choice, value: 2}]}}}
    refused:
      - {field: "spec.presets.camundaCluster[1]", message: Duplicate value}
      - {field: "spec.releases.allowed[1]", message: Duplicate value}
      - {field: "spec.sections[a].allowed[1]", message: Duplicate value}
      - {field: "spec.parameters[one][size].allowed[1]", message: Duplicate value}

  - name: every list and map at its limit
    create: &largest
      spec:
        releases: {allowed: *most, default: n64}
        sections: {<<: *mostEntries, n1: {required: true, default: n64, allowed: *most}}
        parameters: {<<: *mostEntries, n1: {<<: *mostEntries, n1: {claimEditable: true, allowed: *mostChoices}}}
  - name: every list and map past its limit
    create: *largest
    jsonPatch:
      - {op: add, path: /spec/releases/allowed/-, value: more}
      - {op: add, path: /spec/sections/more, value: {}}
      - {op: add, path: /spec/sections/n1/allowed/-, value: more}
      - {op: add, path: /spec/parameters/more, value: {}}
      - {op: add, path: /spec/parameters/n1/more, value: {}}
      - {op: add, path: /spec/parameters/n1/n1/allowed/-, value: *choice}
    refused:
      - {field: spec.releases.allowed, message: at most 64}
      - {field: spec.sections, message: at most 64}
      - {field: spec.sections.n1.allowed, message: at most 64}
      - {field: spec.parameters, message: at most 64}
      - {field: spec.parameters.n1, message: at most 64}
      - {field: spec.parameters.n1.n1.allowed, message: at most 32}

  - name: an update that changes nothing
    steps:
      - create: {spec: {parameters: {one: {size: {value: [null]}}}}}
      - update: {}
  - name: a status is written and removed whole
    steps:
      - status: {status: {observedGeneration: 1, namespaces: 0, conditions: [*ready]}}
      - status: {status: {conditions: [*ready, *ready]}}
        refused: {field: "status.conditions[1]", message: Duplicate value}
      - status: {status: null}
excuses:
  - rule: metadata.name must be at most 63 characters, because it is used as a label value
    change: drop oldSelf.hasValue()
    reason: A name never changes, so it differs only for an object that was stored under a looser CRD.
