# The Job does not test the token on an upgrade.
expect: warn
base: codefresh-example
cluster: [{base: runtime-token}]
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
              global: {runtime: {name: production, gitCredentials: {password: {value: token-with-repo}}}}
