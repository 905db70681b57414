# Binds one prefix of a bucket to a preview, and asks for a copy of one object.
apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata:
  name: preview-42
spec:
  bucket: shop-previews
  prefix: p-42
  fleetNamespace: shop
  fleetName: p-42
  fleetUID: uid-of-p-42
  specHash: 5d41402a
  initialization:
    deadline: "2099-01-01T00:00:00Z"
    executor: copier
    selection:
      source: production
      objects:
        - {class: Cart, id: cart-1}
    sourceFleet: {namespace: shop, name: production, uid: uid-of-production}
    target:
      fleetName: p-42
      previewName: pull-42
      previewUID: uid-of-pull-42
      previewFleetRef: {name: previews, uid: uid-of-previews}
      storageURL: s3://shop-previews/p-42
