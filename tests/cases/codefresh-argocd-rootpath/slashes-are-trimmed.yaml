# The server trims slashes from its root path.
expect: quiet
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {server.rootpath: cm}}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {rootpath: /cm/}}}}}}
