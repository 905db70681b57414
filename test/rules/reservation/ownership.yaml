# One owner for each bucket, and for each prefix of a pool.
anchors:
  - &reservation {apiVersion: celld.eric.dev/v1alpha1, kind: CelldStorageReservation}
  - &owner {fleetNamespace: shop, fleetName: main, fleetUID: main-uid, specHash: hash}
given:
  - &whole {<<: *reservation, metadata: {name: whole}, spec: {<<: *owner, bucket: data}}
  - {<<: *reservation, metadata: {name: pool}, spec: {<<: *owner, bucket: pooled, ownerKind: FleetPreviews}}
  - {<<: *reservation, metadata: {name: pooled-prefix}, spec: {<<: *owner, bucket: pooled, prefix: p-1, fleetName: p-1}}
  - {<<: *reservation, metadata: {name: lone-prefix}, spec: {<<: *owner, bucket: unpooled, prefix: p-1, fleetName: p-1}}
cleanup: {metadata: {annotations: {fleetgate.io/override: the case is over}}}
base:
  <<: *reservation
  metadata: {name: newcomer}
  spec: {bucket: free, fleetNamespace: shop, fleetName: new, fleetUID: new-uid, specHash: hash}
cases:
  - name: a free bucket, also for a fleet that has another
    create: {spec: *owner}
  - name: a reserved bucket
    create: {spec: {bucket: data}}
    refused: &dataTaken
      field: spec.bucket
      message: 'BucketReserved: bucket "data" belongs to "main" in namespace "shop", by reservation "whole"; choose another bucket'
  - name: a reserved bucket, by its own fleet under another name
    create: {spec: {<<: *owner, bucket: data}}
    refused: *dataTaken
  - name: a reserved bucket at another endpoint
    create: {spec: {bucket: data, endpoint: "https://s3.example.com"}}
    refused: *dataTaken
  - name: a prefix of a whole bucket
    create: {spec: {bucket: data, prefix: p-1}}
    refused: *dataTaken
  - name: a pool on a whole bucket
    create: {spec: {bucket: data, ownerKind: FleetPreviews}}
    refused: *dataTaken
  - name: a stored name gets the server's own answer
    steps:
      - {create: {metadata: {name: whole}, spec: {<<: *owner, bucket: data}}, refused: {message: already exists}}
      - {create: {metadata: {name: whole}, spec: {bucket: pooled}}, refused: {message: already exists}}

  - name: another prefix of a pool
    create: {spec: {bucket: pooled, prefix: p-10}}
  - name: a reserved prefix
    create: {spec: {bucket: pooled, prefix: p-1}}
    refused: {field: spec.prefix, message: 'prefix "p-1" of bucket "pooled" belongs to "p-1" in namespace "shop"'}
  - name: a prefix of another namespace's pool
    create: {spec: {bucket: pooled, prefix: p-2, fleetNamespace: blog}}
    refused: {field: spec.bucket, message: only fleets in the pool's namespace can reserve its prefixes}
  - name: a second pool
    create: {spec: {bucket: pooled, ownerKind: FleetPreviews}}
    refused: &pooledTaken {field: spec.bucket, message: 'bucket "pooled" belongs to "main"'}
  - name: the whole of a pool, with an empty prefix
    create: {spec: {bucket: pooled, prefix: ""}}
    refused: *pooledTaken

  - name: different prefixes need no pool
    create: {spec: {bucket: unpooled, prefix: p-2, fleetNamespace: blog}}
  - name: a pool comes after its prefix, as in a restore
    create: {spec: {bucket: unpooled, ownerKind: FleetPreviews}}
  - name: a pool over another namespace's prefix
    create: {spec: {bucket: unpooled, ownerKind: FleetPreviews, fleetNamespace: blog}}
    refused: &prefixTaken {field: spec.bucket, message: 'prefix "p-1" of bucket "unpooled" belongs to "p-1"'}
  - name: a whole bucket over a prefix
    create: {spec: {bucket: unpooled}}
    refused: *prefixTaken

  - name: a dry run reserves nothing
    steps:
      - {create: {}, dryRun: true}
      - create: {metadata: {name: second}}
      - {create: {}, dryRun: true, refused: {field: spec.bucket, message: by reservation "second"}}
