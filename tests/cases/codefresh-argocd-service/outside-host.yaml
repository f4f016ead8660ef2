# A name of two parts is an outside host where no such namespace exists.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: cache.internal}}}}}}
