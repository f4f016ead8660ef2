# A new fault is denied at the hook too, if the release was not sent to the webhook.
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
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      revision: 2
      status: pending-upgrade
      objects:
        - base: runtime-helm-hook
          data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argo}}}}}}
fieldManager: helm
write:
  base: runtime-helm-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argo}}}}}}
