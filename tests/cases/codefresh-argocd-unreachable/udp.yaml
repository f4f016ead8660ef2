# The runtime speaks TCP.
expect: warn
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: 8081, protocol: UDP}]}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
