# The hook's name is generic, so its content decides.
expect: quiet
fixtures: [argo-cd]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {replicas: 2}}}}
