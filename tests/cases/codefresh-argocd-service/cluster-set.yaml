# A multi-cluster Service need not be in this cluster.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: redis.cache.svc.clusterset.local}}}}
