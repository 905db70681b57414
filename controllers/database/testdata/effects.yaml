apiVersion: core.camunda.io/v1
kind: Database
metadata: {name: camunda, namespace: shop}
spec: {serverRef: postgres, databaseName: camunda}
