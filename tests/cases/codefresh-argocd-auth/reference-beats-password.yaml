# In chart 0.22.2 the default reference beats an inline password.
expect: warn
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml: {base: runtime-values, global: {external-argo-cd: {auth: {password: planted-token}}}}
