# Upstream's manifests take the root path from a ConfigMap.
expect: deny
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {server.rootpath: cm}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
