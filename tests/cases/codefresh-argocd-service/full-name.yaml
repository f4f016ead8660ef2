# A fully qualified name is looked up in its namespace.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values
        global: {external-argo-cd: {redis: {svc: argocd-redis.default.svc.cluster.local.}}}
