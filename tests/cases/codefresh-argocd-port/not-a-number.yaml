# A word that names no port gets the usual number.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: web}}}}}}
