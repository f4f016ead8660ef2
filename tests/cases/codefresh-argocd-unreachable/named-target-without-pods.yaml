# Without the pods, the remedy gives the name and the Service's port.
expect: warn
fixtures: [argo-cd]
cluster:
  - apiVersion: v1
    kind: Service
    metadata: {name: argocd-repo-server}
    spec: {selector: {app.kubernetes.io/name: argocd-repo-server}, ports: [{port: 8081, targetPort: repo}]}
  - {base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: metrics}]}]}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
