# Only Codefresh's docs ask for a letter first.
expect: warn
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {name: 1st}}}}}
