# The pods' addresses are not known, so a block may cover them.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
