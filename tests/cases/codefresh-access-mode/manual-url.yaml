# The user routes this URL to the runtime.
expect: quiet
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingressUrl: 'https://a.test'}}
        tunnel-client: {enabled: false}
