# An older chart can take the username from a Secret.
expect: quiet
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {accounts.codefresh: 'apiKey, login'}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values
              global: {external-argo-cd: {auth: {usernameSecretKeyRef: {name: login, key: user}}}}
