# From 0.24.4 on, app-proxy's own setting wins.
expect: quiet
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {accounts.codefresh: 'apiKey, login'}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.24.4
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, app-proxy: {config: {argoCdUsername: codefresh}}}}}
