# An opening for metrics does not open the repo server.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-repo-server-policy
    spec:
      ingress:
        - {from: [{podSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}}]}
        - {ports: [{port: 8084}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
