# A Service without the usual port may be the wrong Service.
expect: deny
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd-server-metrics}}}}}
