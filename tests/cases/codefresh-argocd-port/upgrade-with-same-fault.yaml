# A port is the same fault as a number and as text.
expect: warn
fixtures: [argo-cd]
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects:
        - base: runtime-helm-hook
          data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    revision: 2
    status: pending-upgrade
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: '81'}}}}}}
