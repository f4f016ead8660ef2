# Chart 0.22.2 ignores httpRoute, and uses the tunnel.
expect: quiet
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {httpRoute: {enabled: true}}}}}
