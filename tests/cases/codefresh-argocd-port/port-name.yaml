# A port's name does not work in an address.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: https}}}}}}
