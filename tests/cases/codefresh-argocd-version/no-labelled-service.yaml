# The Job finds Argo CD by labels alone.
expect: deny
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml: {base: runtime-values, installer: {argoCdVersionCheck: {argoServerLabels: {team: cd}}}}
