# One valid object of each of cert-manager's kinds, whose module has no examples.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: shop}
spec:
  secretName: shop-tls
  dnsNames: [shop.example.com]
  duration: 2160h
  privateKey: {algorithm: ECDSA, size: 256}
  usages: [server auth]
  issuerRef: {name: acme, kind: ClusterIssuer}
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata: {name: shop-1}
spec:
  request: cmVxdWVzdA==
  issuerRef: {name: authority}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: authority}
spec:
  ca: {secretName: authority}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme}
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: account}
    solvers:
      - http01:
          ingress: {ingressClassName: public}
      - selector: {dnsZones: [example.com]}
        dns01:
          route53: {region: eu-west-1}
---
apiVersion: acme.cert-manager.io/v1
kind: Order
metadata: {name: shop-1}
spec:
  request: cmVxdWVzdA==
  dnsNames: [shop.example.com]
  issuerRef: {name: acme}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata: {name: shop-1}
spec:
  url: https://acme.example.com/challenge/1
  authorizationURL: https://acme.example.com/authorization/1
  dnsName: shop.example.com
  type: HTTP-01
  token: token
  key: key
  issuerRef: {name: acme}
  solver:
    http01:
      gatewayHTTPRoute:
        parentRefs: [{name: public}]
