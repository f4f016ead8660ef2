# Before 0.24.4, that setting is only for the bundled Argo CD.
expect: warn
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {accounts.codefresh: 'apiKey, login'}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.24.3
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, app-proxy: {config: {argoCdUsername: codefresh}}}}}
