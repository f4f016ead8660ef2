# From 0.26.0 on, the Services are named under global.integrations.
expect: quiet
fixtures: [argo-cd]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}
