anchors:
  - &keycloak {version: 26.3.0, externalUrl: "https://keycloak.example.com/auth", databaseConfigRef: keycloak}
  - &external {url: "https://keycloak.example.com", adminCredentialsSecretRef: {name: keycloak-admin}}
  - &modeler
    version: 8.9.0
    externalUrl: https://modeler.example.com
    websocketsExternalUrl: https://modeler.example.com/ws
    databaseConfigRef: modeler
    mail: {smtpHost: mail.example.com, fromAddress: modeler@example.com}
  - &oidc {keycloak: null, oidc: {}}
  - &claim {username: null, claimName: groups, claimValue: admins}
  - &one {field: spec.identityProvider, message: "exactly one identity provider: keycloak, externalKeycloak, or oidc"}
  - &mode {field: spec.identity.admin, message: "identity.admin: set claimName and claimValue in oidc mode, username in the keycloak modes"}
  - &either {field: spec.identity.admin, message: set claimName and claimValue (oidc mode) or username (keycloak modes)}
  - &together {field: spec.identity.admin, message: set claimName and claimValue together}
  - &auth
    field: spec.identityProvider.keycloak.externalUrl
    message: externalUrl must carry the /auth path, for example https://keycloak.example.com/auth
  - &query {field: spec.identityProvider.keycloak.externalUrl, message: externalUrl must carry no query and no fragment}
  - &variable {field: spec.identity.extraEnv, message: cannot name KEYCLOAK_URL or KEYCLOAK_REALM}
  - &urls
    - {field: spec.console.externalUrl, message: externalUrl must be a valid http or https URL}
    - {field: spec.webModeler.externalUrl, message: externalUrl must be a valid http or https URL}
    - {field: spec.webModeler.websocketsExternalUrl, message: websocketsExternalUrl must be a valid http or https URL}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaManagementCluster
  metadata: {name: management, namespace: shop}
  spec:
    platformConfigRef: platform
    identityProvider: {keycloak: *keycloak}
    identity: {version: 8.9.0, externalUrl: "https://identity.example.com", databaseConfigRef: identity, admin: {username: admin}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            suspend: true
            managementAuthConfigName: management
            clusterSelector: {matchLabels: {managed: "true"}}
            namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
            identityProvider: {keycloak: {replicas: 2, resources: {limits: {memory: 1Gi}}, scheduling: {}}}
            identity:
              replicas: 2
              extraEnv: [{name: KEYCLOAK_URLS, value: a}]
              admin: {email: admin@example.com, passwordSecretRef: {name: admin, key: password}}
            console: {version: 8.9.0, externalUrl: "https://console.example.com", replicas: 2}
            webModeler:
              <<: *modeler
              restapi: {replicas: 2}
              websockets: {replicas: 1}
              mail: {smtpHost: mail, fromAddress: a@b, fromName: Modeler, tls: false, credentialsSecretRef: {name: mail}}
        stored: {spec: {webModeler: {mail: {smtpPort: 587}}}}
      - update: {}
      - status:
          status:
            managementAuthConfig: management
            endpoints: [{name: identity, service: management-identity, port: 8080, protocol: HTTP}]
            optimize: [{name: reports, namespace: shop, externalUrl: "https://optimize.example.com"}]
            clusters: [{name: orders, namespace: shop, attached: false, reason: Taken, message: another plane serves it}]
            callbackRealm: {<<: *external, realm: camunda, caBundleSecretRef: {name: ca, key: ca.crt}}

  - {name: a Keycloak of its own, create: {}}
  - {name: the platform's provider, create: {spec: {identityProvider: *oidc, identity: {admin: *claim}}}}
  - {name: no provider, create: {spec: {identityProvider: {keycloak: null}}}, refused: *one}
  - {name: two providers, create: {spec: {identityProvider: {externalKeycloak: *external}}}, refused: *one}

  - {name: a user under oidc, create: {spec: {identityProvider: *oidc}}, refused: *mode}
  - {name: a claim under Keycloak, create: {spec: {identity: {admin: *claim}}}, refused: *mode}
  - {name: a claim and a user, create: {spec: {identity: {admin: {claimName: groups, claimValue: admins}}}}, refused: *either}
  - {name: neither a claim nor a user, create: {spec: {identity: {admin: {username: null}}}}, refused: *either}
  - {name: a claim's value alone, create: {spec: {identity: {admin: {claimValue: admins}}}}, refused: *together}
  - name: a claim's name alone
    create: {spec: {identityProvider: *oidc, identity: {admin: {<<: *claim, claimValue: null}}}}
    refused: *together
  - name: an equals sign in a claim's name
    create: {spec: {identityProvider: *oidc, identity: {admin: {<<: *claim, claimName: a=b}}}}
    refused: {field: spec.identity.admin.claimName, message: claimName must not hold an equals sign}
  - name: a password under oidc
    create: {spec: {identityProvider: *oidc, identity: {admin: {<<: *claim, passwordSecretRef: {name: admin, key: password}}}}}
    refused: {field: spec.identity.admin.passwordSecretRef, message: identity.admin.passwordSecretRef applies to the keycloak modes only}
  - name: Web Modeler under Keycloak without an email address
    create: {spec: {webModeler: *modeler}}
    refused: {field: spec.identity.admin.email, message: identity.admin.email is required when webModeler is set in a keycloak mode}
  - name: Web Modeler under oidc needs none
    create: {spec: {identityProvider: *oidc, identity: {admin: *claim}, webModeler: *modeler}}

  - {name: Keycloak at the root, create: {spec: {identityProvider: {keycloak: {externalUrl: "https://auth"}}}}, refused: *auth}
  - {name: Keycloak below auth, create: {spec: {identityProvider: {keycloak: {externalUrl: "https://example.com/auth/"}}}}, refused: *auth}
  - {name: Keycloak with a prefix, create: {spec: {identityProvider: {keycloak: {externalUrl: "https://example.com/a/auth"}}}}, refused: *auth}
  - {name: Keycloak with a query, create: {spec: {identityProvider: {keycloak: {externalUrl: "https://example.com/auth?a"}}}}, refused: *query}
  - {name: Keycloak with a fragment, create: {spec: {identityProvider: {keycloak: {externalUrl: "https://example.com/auth#a"}}}}, refused: *query}

  - {name: Keycloak's URL as a variable, create: {spec: {identity: {extraEnv: [{name: TZ}, {name: KEYCLOAK_URL}]}}}, refused: *variable}
  - {name: Keycloak's realm as a variable, create: {spec: {identity: {extraEnv: [{name: KEYCLOAK_REALM}]}}}, refused: *variable}
  - {name: Identity at the root over http, create: {spec: {identity: {externalUrl: "http://identity/"}}}}
  - {name: Identity under a path over https, create: {spec: {identity: {externalUrl: "https://example.com/identity"}}}}
  - name: Identity under a path over http
    create: {spec: {identity: {externalUrl: "http://example.com/identity"}}}
    refused: {field: spec.identity.externalUrl, message: an http externalUrl must carry no path}

  - name: the addresses of the applications
    steps:
      - create:
          spec:
            identity: {admin: {email: admin@example.com}}
            console: {version: 8.9.0, externalUrl: &http "http://camunda"}
            webModeler: {<<: *modeler, externalUrl: *http, websocketsExternalUrl: *http}
      - update: {spec: {console: {externalUrl: &ws "wss://camunda"}, webModeler: {externalUrl: *ws, websocketsExternalUrl: *ws}}}
        refused: *urls
      - update: {spec: {console: {externalUrl: &hostless "https:///a"}, webModeler: {externalUrl: *hostless, websocketsExternalUrl: *hostless}}}
        refused: *urls
      - update: {spec: {console: {externalUrl: camunda}, webModeler: {externalUrl: camunda, websocketsExternalUrl: camunda}}}
        refused: *urls
---
anchors:
  - &ca {name: keycloak-ca, key: ca.crt}
  - &url {field: spec.identityProvider.externalKeycloak.url, message: url must be a valid http or https URL}
  - &query {field: spec.identityProvider.externalKeycloak.url, message: url must carry no query and no fragment}
  - &realm
    field: spec.identityProvider.externalKeycloak.realm
    message: realm must hold letters, digits, dots, hyphens, and underscores, and start and end with a letter or a digit
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaManagementCluster
  metadata: {name: management, namespace: shop}
  spec:
    platformConfigRef: platform
    identityProvider:
      externalKeycloak: {url: "https://keycloak.example.com", adminCredentialsSecretRef: {name: keycloak-admin}}
    identity: {version: 8.9.0, externalUrl: "https://identity.example.com", databaseConfigRef: identity, admin: {username: admin}}
cases:
  - name: every field of an external Keycloak
    create: {spec: {identityProvider: {externalKeycloak: {realm: Camunda_eu-1.a, caBundleSecretRef: *ca}}}}
  - {name: an http URL with an at sign in its path, create: {spec: {identityProvider: {externalKeycloak: {url: "http://keycloak/a@b"}}}}}
  - {name: a URL of another scheme, create: {spec: {identityProvider: {externalKeycloak: {url: "ldap://keycloak"}}}}, refused: *url}
  - {name: a URL without a host, create: {spec: {identityProvider: {externalKeycloak: {url: "https:///auth"}}}}, refused: *url}
  - {name: a host name for a URL, create: {spec: {identityProvider: {externalKeycloak: {url: keycloak}}}}, refused: *url}
  - {name: a query, create: {spec: {identityProvider: {externalKeycloak: {url: "https://keycloak/?a"}}}}, refused: *query}
  - {name: a fragment, create: {spec: {identityProvider: {externalKeycloak: {url: "https://keycloak/#a"}}}}, refused: *query}
  - name: a user in the URL
    create: {spec: {identityProvider: {externalKeycloak: {url: "https://admin@keycloak"}}}}
    refused: {field: spec.identityProvider.externalKeycloak.url, message: url must carry no user and no password}
  - name: a CA for an http URL
    create: {spec: {identityProvider: {externalKeycloak: {url: "http://keycloak", caBundleSecretRef: *ca}}}}
    refused: {field: spec.identityProvider.externalKeycloak.caBundleSecretRef, message: caBundleSecretRef requires an https url}
  - {name: an empty realm, create: {spec: {identityProvider: {externalKeycloak: {realm: ""}}}}}
  - {name: a realm with a slash, create: {spec: {identityProvider: {externalKeycloak: {realm: a/b}}}}, refused: *realm}
  - {name: a realm that ends in a dot, create: {spec: {identityProvider: {externalKeycloak: {realm: a.}}}}, refused: *realm}
