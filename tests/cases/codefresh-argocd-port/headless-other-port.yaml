# The pods behind a headless Service may listen on any port.
expect: warn
fixtures: [argo-cd]
cluster:
  - apiVersion: v1
    kind: Service
    metadata: {name: argocd-server}
    spec: {clusterIP: None, ports: [{port: 80, targetPort: 8080}]}
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}}
