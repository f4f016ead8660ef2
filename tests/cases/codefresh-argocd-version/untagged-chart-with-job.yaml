# A rendered Job states its range, whatever the version.
expect: deny
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.31.0
    objects:
      - {base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: validate-values}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: validate, image: installer, env: [{name: REQUIRED_VERSION_CONSTRAINT, value: '>=3.3'}]}]
