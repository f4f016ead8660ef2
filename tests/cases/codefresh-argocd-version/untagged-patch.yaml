# The range of a later patch to an older line is a guess.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v3.4.0'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.29.23
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}]
