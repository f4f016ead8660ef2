# The remedy says where Argo CD is.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: redis.nowhere.svc}}}}}
