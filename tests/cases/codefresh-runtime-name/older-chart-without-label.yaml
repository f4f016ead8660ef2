# Charts before 0.24.4 do not label their objects with the name.
expect: warn
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-without-tunnel
              global: {runtime: {name: my demo}}
