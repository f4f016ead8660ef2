# A name that cannot be resolved may be the right port.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [{ports: [{port: metrics}]}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
