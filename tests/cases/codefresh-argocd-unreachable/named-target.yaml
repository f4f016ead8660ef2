# The remedy gives the number behind the Service's targetPort.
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
  - apiVersion: v1
    kind: Service
    metadata: {name: argocd-repo-server}
    spec: {selector: {app.kubernetes.io/name: argocd-repo-server}, ports: [{port: 8081, targetPort: repo}]}
  - {base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: 8084}]}]}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
