# The name is a valid label value, and nothing else is known to be made of it.
expect: warn
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-without-tunnel, global: {runtime: {name: Demo}}}
