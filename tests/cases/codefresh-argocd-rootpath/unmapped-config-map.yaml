# The server reads the ConfigMap only through a variable, which this one lacks.
expect: warn
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {server.rootpath: cm}}
  - {base: argo-cd-server, spec: {template: {spec: {containers: [{name: argocd-server, args: [argocd-server]}]}}}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
