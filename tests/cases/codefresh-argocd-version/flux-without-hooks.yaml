# With disableHooks the Job does not run.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v2.10.0'}]}}}
write: {base: runtime-helm-release, spec: {install: {disableHooks: true}, values: {base: runtime-values}}}
