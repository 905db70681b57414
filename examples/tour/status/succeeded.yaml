# It records what it copied.
status:
  phase: Succeeded
  manifest:
    objects:
      - class: Cart
        id: cart-1
        snapshotID: snapshot-1
        sourceVersion: "17"
        digest: 2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae
