# The range of a later chart is a guess.
expect: warn
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.30.1
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}]
