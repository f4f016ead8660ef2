# Flux reads values.yaml.
expect: warn
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: values}, spec: {data: [{secretKey: values.yml}]}}
      - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: {valuesFrom: [{kind: Secret, name: values}]}}
