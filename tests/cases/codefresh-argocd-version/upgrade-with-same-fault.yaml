# The previous revision was outside the same range.
expect: warn
fixtures: [argo-cd]
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v3.1.0'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    revision: 2
    status: pending-upgrade
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
