# The chart requires a name.
expect: deny
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {name: null}}}}}
