# It never gets ready.
expect: warn
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: a}, spec: {ca: {secretName: root}}}
