# The first charts with this key do not check the version.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v2.10.0'}]}}}
check: {files: {values.yaml: [{base: runtime-values}]}}
