# The registrations of the Camunda operator's documentation, as written there.
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRegistration
  metadata:
    name: s3-backup-bucket
cases:
  - name: the smallest registration
    create:
      spec:
        sections:
          - backup-storage
        label: New S3 bucket
        mode: Optional
        serviceAccount:
          namespace: camunda-plugins
          name: s3-backup-bucket-controller
        deletionPolicies:
          - Delete
    warnings: []
  - name: a registration with inputs and grant templates
    create:
      spec:
        sections:
          - backup-storage
        label: New S3 bucket
        description: Creates one S3 bucket for the backups of each cluster.
        docsUrl: https://example.com/docs/s3-backup-bucket
        mode: Optional
        controller:
          name: s3-backup-bucket-controller
          version: 0.1.0
        serviceAccount:
          namespace: camunda-plugins
          name: s3-backup-bucket-controller
        operatorVersions: ">=0.3.0 <1.0.0"
        parameters:
          type: object
          properties:
            retentionDays:
              type: integer
              minimum: 1
        parameterValues:
          retentionDays: 30
        claimEditable:
          - retentionDays
        choices:
          - name: standard
            specs:
              - label: Retention
                value: 30 days
        inputs:
          - name: kmsKey
            from: encryption-key/keyRef
            required: false
            formats:
              - aws-kms-arn
        outputs:
          - key: objectStorageConfig
            description: The name of the ObjectStorageConfig that points at the bucket.
        limits:
          - label: Region
            value: eu-west-1
            description: The chart creates every bucket in this region.
        grantTemplates:
          - name: bucket-access
            format: aws-iam-statement
            description: Lets the cluster read and write its backups.
            requiresInputs:
              - kmsKey
            template:
              Effect: Allow
              Action: ["s3:GetObject", "s3:PutObject", "s3:ListBucket"]
              Resource: ["arn:aws:s3:::{{ .request }}", "arn:aws:s3:::{{ .request }}/*"]
        deletionPolicies:
          - Delete
          - Orphan
        metricQueries:
          - label: Bucket size
            query: 'sum(aws_s3_bucket_size_bytes{bucket="{{ .request }}"})'
            unit: bytes
    warnings: []
