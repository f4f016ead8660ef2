# The message lists the ports that the Service has.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {port: 6380}}}}}}
