# In 0.18.0, app-proxy refuses the token as well.
expect: warn
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.18.0
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {gitCredentials: {password: {value: github_pat_example}}}}
