# What the database's operator would emit.
apiVersion: events.k8s.io/v1
kind: Event
metadata:
  name: my-db.ready
  namespace: default
  labels:
    example.com/app: shop
eventTime: "2026-01-01T12:00:00.000000Z"
reportingController: databases.example.com/operator
reportingInstance: operator-0
type: Normal
reason: DatabaseReady
action: Provision
note: The database accepts connections
regarding:
  apiVersion: databases.example.com/v1
  kind: Database
  name: my-db
  namespace: default
