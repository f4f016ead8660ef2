# Another missing Service is a new fault.
expect: deny
fixtures: [argo-cd]
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects:
        - base: runtime-helm-hook
          data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    revision: 2
    status: pending-upgrade
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argo}}}}}}
