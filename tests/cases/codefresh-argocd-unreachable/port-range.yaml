# endPort makes a range.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: 8000, endPort: 9000}]}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
