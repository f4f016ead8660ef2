# Without the Job, the install goes on.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v2.10.0'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, installer: {skipValidation: true}}}}
