# It fills that in.
expect: quiet
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: values}, spec: {target: {creationPolicy: Merge}}}
      - {apiVersion: v1, kind: Secret, metadata: {name: values}}
