# The chart only tests for the prefix http.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingressUrl: httpfoo}}
        tunnel-client: {enabled: false}
