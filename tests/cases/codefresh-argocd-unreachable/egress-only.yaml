# An egress policy does not limit what comes in.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [], policyTypes: [Egress]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
