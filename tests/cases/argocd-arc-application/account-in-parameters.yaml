# Parameters count as values, and an oci:// URL names the chart.
expect: quiet
fixtures: [arc-controller]
write:
  base: application
  spec:
    sources:
      - repoURL: oci://charts.example.test/gha-runner-scale-set
        targetRevision: 0.14.0
        helm:
          valuesObject: {base: set-values, controllerServiceAccount: null}
          parameters: [{name: controllerServiceAccount.name, value: a}, {name: controllerServiceAccount.namespace, value: b}]
