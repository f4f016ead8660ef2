# Argo CD's core install has no server to suggest.
expect: deny
alsoDenied: [codefresh-argocd-version]
cluster:
  - base: argo-cd-service
    metadata: {name: argocd-repo-server, labels: {app.kubernetes.io/component: repo-server}}
    spec: {ports: [{port: 8081}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}
