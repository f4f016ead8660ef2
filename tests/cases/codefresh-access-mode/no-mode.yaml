# With everything off, Codefresh cannot reach the runtime.
expect: deny
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, tunnel-client: {enabled: false}}}}
