# Chart 0.22 stops at Argo CD 3.0.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v3.1.0'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
