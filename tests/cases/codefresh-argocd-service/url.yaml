# The chart adds the scheme and the port itself.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: 'redis://argocd-redis:6379'}}}}
