# In chart 0.30.0 an inline password wins.
expect: quiet
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.30.0
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-0.30
              global: {integrations: {argo-cd: {server: {auth: {password: planted-token}}}}}
