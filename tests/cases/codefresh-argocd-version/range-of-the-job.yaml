# The rendered Job's range beats the table.
expect: deny
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - {base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: validate-values}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: validate, image: installer, env: [{name: REQUIRED_VERSION_CONSTRAINT, value: '>=3.1'}]}]
