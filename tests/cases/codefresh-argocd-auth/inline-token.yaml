# A token needs no apiKey capability.
expect: quiet
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values, global: {external-argo-cd: {auth: {type: token, token: planted-token}}}}
