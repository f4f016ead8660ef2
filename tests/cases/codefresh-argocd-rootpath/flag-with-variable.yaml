# The kubelet expands variables in arguments.
expect: unchecked
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, args: [--rootpath=$(ROOT)]}]}}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
