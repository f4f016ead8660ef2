# The default names from 0.26.0 on match no standard Argo CD.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: null, integrations: {argo-cd: {}}}}}
