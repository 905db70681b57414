# yaml-language-server: $schema=../../cel/suite/cases.schema.json
base:
  apiVersion: example.com/v1
  kind: Volume
  metadata: {name: data}
  spec: {gigabytes: 10, zone: east}
cases:
  - name: three replicas
    create: {spec: {replicas: 3}}
  - name: four replicas
    create: {spec: {replicas: 4}}
    refused: {field: spec.replicas, message: at most 3 replicas}
  - name: it grows and cannot shrink back
    steps:
      - update: {spec: {gigabytes: 20}}
      - update: {spec: {gigabytes: 10}}
        refused: {field: spec.gigabytes, message: cannot shrink}
  - name: another zone
    update: {spec: {zone: west}}
    refused: {field: spec.zone, message: cannot move}
  - name: a write that keeps the size
    update: {spec: {replicas: 2}}
    stored: {spec: {gigabytes: 10, replicas: 2}}
