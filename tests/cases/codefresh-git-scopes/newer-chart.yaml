# The scopes that later charts require are not known for certain.
expect: warn
base: codefresh-example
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
              global: {runtime: {gitCredentials: {password: {value: token-with-repo}}}}
