# From 0.24.4 on, an inline password wins.
expect: quiet
fixtures: [argo-cd]
# This takes the Secret that the default reference names out of the runtime's namespace.
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: argocd-initial-admin-secret, namespace: elsewhere}}]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.24.4
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml: {base: runtime-values, global: {external-argo-cd: {auth: {password: planted-token}}}}
