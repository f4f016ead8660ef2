# Only the Job refuses the token.
expect: quiet
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {gitCredentials: {password: {value: github_pat_example}}}}
              installer: {skipValidation: true}
