# As when every line below "containers:" is commented out. Another values file may still set it.
expect: warn
check:
  files:
    values.yaml: |
      githubConfigUrl: https://github.com/example-org
      githubConfigSecret: github-token
      template:
        spec:
          containers:
  offline: true
