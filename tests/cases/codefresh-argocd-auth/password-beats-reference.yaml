# From 0.24.4 on, an inline password wins.
expect: quiet
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.24.4
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml: {base: runtime-values, global: {external-argo-cd: {auth: {password: planted-token}}}}
