start:
  apiVersion: example.com/v1
  kind: Volume
  metadata: {name: data}
  spec: {gigabytes: 10, zone: east}
fields:
  spec.zone: [null, east, west]
  spec.gigabytes: [10, 20]
invariants:
  - name: a volume never shrinks
    step: self.spec.gigabytes >= oldSelf.spec.gigabytes
  - name: a volume stays in its zone
    state: self.spec.?zone.orValue('east') == 'east'
