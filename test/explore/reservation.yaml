# Every status that a seed request can reach, with two executors, two complete
# manifests and two wrong ones. Run it with: fleetgate explore test/explore/reservation.yaml
start:
  apiVersion: celld.eric.dev/v1alpha1
  kind: CelldStorageReservation
  metadata: {name: explored}
  spec:
    bucket: previews
    prefix: p-1
    fleetNamespace: shop
    fleetName: p-1
    fleetUID: own-uid
    specHash: hash
    initialization:
      deadline: "2999-01-01T00:00:00Z"
      executor: seeder
      sourceFleet: {name: main, namespace: shop, uid: main-uid}
      selection:
        source: main
        objects: [{class: Cart, id: a}, {class: Cart, id: b}]
      target:
        fleetName: p-1
        previewName: preview
        previewUID: preview-uid
        previewFleetRef: {name: main, uid: main-uid}
        storageURL: s3://previews/p-1

anchors:
  - &a {class: Cart, id: a, snapshotID: first, sourceVersion: "1", digest: &digest ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff}
  - &b {<<: *a, id: b}

fields:
  status.phase: [null, Pending, Running, Succeeded, Failed, Canceled]
  status.canceled: [null, false, true]
  status.executorID: [null, one, two]
  status.targetFleetUID: [null, own-uid, foreign-uid]
  status.manifest:
    - null
    - objects: [*a, *b]
    - objects: [*a, {<<: *b, snapshotID: second}]
    - objects: [*a]
    - objects: [*a, {<<: *b, id: unselected}]

invariants:
  - name: a terminal result never changes
    step: >-
      !(oldSelf.?status.?phase.orValue('') in ['Succeeded', 'Failed', 'Canceled']) || self.?status == oldSelf.?status
  - name: the executor, its target and its manifest are written once
    step: >-
      ['executorID', 'targetFleetUID', 'manifest'].all(k,
        !oldSelf.?status[?k].hasValue() || self.?status[?k] == oldSelf.?status[?k])
  - name: a cancellation stays, and nothing starts after it
    step: >-
      !oldSelf.?status.?canceled.orValue(false) || self.?status.?canceled.orValue(false)
        && (self.status.?phase.orValue('') != 'Running' || oldSelf.status.?phase.orValue('') == 'Running')
  - name: a claim is never given back
    step: >-
      oldSelf.?status.?phase.orValue('') != 'Running' || self.?status.?phase.orValue('Pending') != 'Pending'
  - name: only a claimed request succeeds
    step: >-
      self.?status.?phase.orValue('') != 'Succeeded' || oldSelf.?status.?phase.orValue('') in ['Running', 'Succeeded']
  - name: a claim names its executor and this reservation's fleet
    state: >-
      !(self.?status.?phase.orValue('') in ['Running', 'Succeeded'])
        || has(self.status.executorID) && self.status.?targetFleetUID.orValue('') == self.spec.fleetUID
  - name: a canceled request never succeeds
    state: >-
      self.?status.?phase.orValue('') != 'Succeeded' || !self.status.?canceled.orValue(false)
  - name: nothing is pinned on a request that nobody has claimed
    state: >-
      self.?status.?phase.orValue('Pending') != 'Pending'
        || !['executorID', 'targetFleetUID', 'manifest'].exists(k, self.?status[?k].hasValue())
  - name: success means that the selected objects were copied, and no others
    state: >-
      self.?status.?phase.orValue('') != 'Succeeded' || has(self.status.manifest)
        && sets.equivalent(self.status.manifest.objects.map(o, o.id), self.spec.initialization.selection.objects.map(o, o.id))

goal: self.?status.?phase.orValue('') in ['Succeeded', 'Failed', 'Canceled']

label: >-
  [self.?status.?phase.orValue('Pending')].map(phase, phase
    + (phase == 'Running' && has(self.status.manifest) ? ', manifest captured' : '')
    + (phase in ['Pending', 'Running'] && self.?status.?canceled.orValue(false) ? ', cancel requested' : ''))[0]
