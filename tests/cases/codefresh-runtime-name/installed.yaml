# An installed runtime cannot change its name.
expect: warn
cluster: [{base: runtime-token}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {name: Demo}}}}}
