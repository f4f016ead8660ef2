# The pods show that the name metrics is another port.
expect: warn
fixtures: [argo-cd]
cluster:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: argocd-repo-server}
    spec:
      template:
        metadata: {labels: {app.kubernetes.io/name: argocd-repo-server}}
        spec: {containers: [{ports: [{name: repo, containerPort: 8081}, {name: metrics, containerPort: 8084}]}]}
  - {base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: metrics}]}]}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
