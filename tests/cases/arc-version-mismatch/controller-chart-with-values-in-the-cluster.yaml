# The stored values leave the controller's image alone.
expect: deny
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: 'replicaCount: 2'}}
  - {base: flux-release-crd}
check:
  files:
    arc.yaml:
      - {base: controller-helm-release, spec: {valuesFrom: [{kind: ConfigMap, name: values}]}}
      - {base: old-set-helm-release}
