# What the Job does from 0.27.4 on is not known.
expect: quiet
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.27.4
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {gitCredentials: {password: {value: github_pat_example}}}}
