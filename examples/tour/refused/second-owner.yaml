# Another fleet wants the whole bucket in which preview-42 holds a prefix.
apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata:
  name: analytics
spec:
  bucket: shop-previews
  fleetNamespace: analytics
  fleetName: reports
  fleetUID: uid-of-reports
  specHash: 7d793037
