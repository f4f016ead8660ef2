# The same commit may upgrade Argo CD.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v2.10.0'}]}}}
dryRun: true
write: {base: runtime-helm-release, spec: {values: {base: runtime-values}}}
