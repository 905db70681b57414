anchors:
  - &env {extraEnv: [{name: A, value: b}], extraEnvFrom: [{configMapRef: {name: tuning}}]}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaRelease
  metadata: {name: september}
  spec: {version: 8.9.0}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            <<: *env
            connectors: {<<: *env, version: 8.9.1}
            elasticsearch: {version: 9.2.0}
            databaseServer: {version: "17"}
            images: {camunda: "camunda/camunda@sha256:0123", connectors: "camunda/connectors-bundle:8.9.1"}
            zeebe: *env
            gateway: *env
            operate: *env
            tasklist: *env
            admin: *env
      - update: {}
  - name: no version
    create: {spec: {version: null}}
    refused: {field: spec.version, message: Required}
  - name: a prerelease
    create: {spec: {version: 8.10.0-alpha1}}
    refused: {field: spec.version, message: should match}
  - name: a minor version of PostgreSQL
    create: {spec: {databaseServer: {version: "17.2"}}}
    refused: {field: spec.databaseServer.version, message: should match}
---
anchors:
  - &secret {name: oidc, namespace: platform, key: secret}
  - &method {field: spec.auth.oidc, message: oidc is required when method is oidc and must not be set when method is basic}
  - &urls
    - {field: spec.auth.oidc.issuerUrl, message: issuerUrl must be a valid http or https URL}
    - {field: spec.auth.oidc.jwksUrl, message: jwksUrl must be empty or a valid http or https URL}
    - {field: spec.auth.oidc.tokenUrl, message: tokenUrl must be empty or a valid http or https URL}
    - {field: spec.auth.oidc.authUrl, message: authUrl must be empty or a valid http or https URL}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaPlatformConfig
  metadata: {name: company}
  spec:
    auth:
      method: oidc
      oidc: {issuerUrl: "https://login.example.com", clientId: camunda, clientSecretRef: *secret}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            licenseSecretRef: {name: license, namespace: platform, key: key}
            images:
              camunda: registry.example.com:5000/camunda/camunda
              connectors: registry.example.com/connectors/
              optimize: optimize
              identity: camunda/identity
              console: camunda/console
              webModelerRestapi: camunda/web-modeler-restapi
              webModelerWebsockets: camunda/web-modeler-websockets
              keycloak: camunda/keycloak
              postgres: mirror_1/postgresql
            auth:
              oidc:
                jwksUrl: https://login.example.com/keys
                tokenUrl: https://login.example.com/token
                authUrl: https://login.example.com/authorize
                providerType: microsoft
                audience: camunda-api
                usernameClaim: email
                clientIdClaim: azp
                management:
                  clients:
                    identity: {clientId: identity, audience: identity-api, clientSecretRef: *secret}
                    optimize: {clientId: optimize, clientSecretRef: *secret}
                    console: {clientId: console, audience: console-api}
                    webModeler: {clientId: modeler}
                    webModelerApi: {clientId: modeler-api, clientSecretRef: *secret, publicApiAudience: public}
      - update: {}
  - name: an empty spec
    create: {spec: {auth: null}}
  - name: the method is basic by default
    create: {spec: {auth: {method: null, oidc: null}}}
    stored: {spec: {auth: {method: basic}}}
  - {name: oidc without a provider, create: {spec: {auth: {oidc: null}}}, refused: *method}
  - {name: a provider under basic, create: {spec: {auth: {method: basic}}}, refused: *method}
  - name: a Secret without its namespace
    create: {spec: {licenseSecretRef: {name: license, key: key}}}
    refused: {field: spec.licenseSecretRef.namespace, message: Required}

  - name: http URLs
    create: {spec: {auth: {oidc: {issuerUrl: &http "http://login", jwksUrl: *http, tokenUrl: *http, authUrl: *http}}}}
  - name: empty URLs are discovered from the issuer
    create: {spec: {auth: {oidc: {jwksUrl: "", tokenUrl: "", authUrl: ""}}}}
  - name: URLs of another scheme
    create: {spec: {auth: {oidc: {issuerUrl: &ldap "ldap://login", jwksUrl: *ldap, tokenUrl: *ldap, authUrl: *ldap}}}}
    refused: *urls
  - name: host names for URLs
    create: {spec: {auth: {oidc: {issuerUrl: login, jwksUrl: login, tokenUrl: login, authUrl: login}}}}
    refused: *urls

  - name: repositories with a tag, a digest, a bare port or capitals
    create: {spec: {images: {camunda: "camunda/camunda:8.9.0", connectors: "a/b@sha256:01", optimize: "registry:5000", identity: Camunda/Identity}}}
    refused:
      - {field: spec.images.camunda, message: should match}
      - {field: spec.images.connectors, message: should match}
      - {field: spec.images.optimize, message: should match}
      - {field: spec.images.identity, message: should match}
  - name: the former imageRegistry
    create: {spec: {imageRegistry: registry.example.com}}
    refused: {message: unknown field}
