# It stays text.
expect: quiet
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
            targetRevision: 0.13.0
            helm: {valuesObject: {githubConfigSecret: {github_app_id: 1, github_app_installation_id: "45678901", github_app_private_key: "-----BEGIN PRIVATE KEY-----\nMAMCAQA=\n-----END PRIVATE KEY-----"}, githubConfigUrl: "https://github.com/example-org"}}
