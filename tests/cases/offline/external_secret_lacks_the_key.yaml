rule: release-reference-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}}}}, {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db, namespace: default}, spec: {data: [{secretKey: passwort}]}}]
