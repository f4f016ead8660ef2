# An installed runtime has its own name.
expect: quiet
base: codefresh-example
cluster: [{base: runtime-token}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {name: production}}}}}
