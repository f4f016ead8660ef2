# The release was admitted with a warning, which its hook neither repeats nor turns into a denial.
expect: quiet
fixtures: [argo-cd]
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects:
        - base: runtime-helm-hook
          data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      revision: 2
      status: pending-upgrade
      objects:
        - base: runtime-helm-hook
          data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
fieldManager: helm
write:
  base: runtime-helm-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
