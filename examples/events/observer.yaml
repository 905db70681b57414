# When a Database reports DatabaseReady or DatabaseFailed, reconcile the ConfigMap
# that the Event's label names. Any other kind can take the ConfigMap's place.
apiVersion: fleetgate.io/v1alpha1
kind: EventObserver
metadata:
  name: databases
spec:
  crds:
    app:
      apiTypes:
        version: v1
        kind: ConfigMap
      operatorBox:
        observe:
          events:
            dbReady:
              reason: DatabaseReady
              type: Normal
              on: [create, update]
              regarding:
                apiVersion: databases.example.com/v1
                kind: Database
              keyFrom:
                label: example.com/app
            dbFailed:
              reason: DatabaseFailed
              type: Warning
              on: [create, update]
              regarding:
                apiVersion: databases.example.com/v1
                kind: Database
              keyFrom:
                label: example.com/app
