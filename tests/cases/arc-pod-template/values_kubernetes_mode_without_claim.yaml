# The chart renders an empty spec.
expect: deny
check:
  offline: true
  files:
    app.yaml:
      - apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: runners}
        spec:
          source:
            repoURL: ghcr.io/actions/actions-runner-controller-charts
            chart: gha-runner-scale-set
            targetRevision: 0.14.2
            helm: {valuesObject: {githubConfigSecret: a, githubConfigUrl: "https://github.com/example-org", containerMode: {type: kubernetes}}}
