# The chart labels its objects with the name.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-bundled, global: {runtime: {name: my demo}}, tunnel-client: {enabled: false}}
