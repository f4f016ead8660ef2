# The chart labels its objects with the name.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-without-tunnel, global: {runtime: {name: my demo}}}
