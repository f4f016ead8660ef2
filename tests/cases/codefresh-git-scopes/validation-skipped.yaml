# Only the Job is known to test the scopes.
expect: warn
base: codefresh-example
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
              global: {runtime: {gitCredentials: {password: {value: token-with-repo}}}}
              installer: {skipValidation: true}
