# The chart prints text and numbers alike.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: '443'}}}}}}
