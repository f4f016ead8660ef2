# Two Argo CDs in a namespace are both offered.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-service
    metadata: {name: second-server, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 80}]}
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
