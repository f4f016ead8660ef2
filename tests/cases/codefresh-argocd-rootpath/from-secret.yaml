# A Secret is not read for this.
expect: unchecked
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, envFrom: [{secretRef: {name: env}}]}]}}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
