# A token has no default reference.
expect: warn
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {auth: {type: token}}}}}}
