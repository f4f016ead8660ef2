# A controller, and all that a plain runner set needs.
arc-example:
  fixtures: [arc-namespace, arc-controller]

arc-controller-access-example:
  fixtures: [arc-controller-chart]

runner-set:
  apiVersion: actions.github.com/v1alpha1
  kind: AutoscalingRunnerSet
  metadata:
    name: runners
    labels: {app.kubernetes.io/version: 0.14.2}
  spec:
    githubConfigUrl: https://github.com/example-org
    githubConfigSecret: github-token
    template:
      spec:
        restartPolicy: Never
        containers:
          - {name: runner, image: "ghcr.io/actions/actions-runner:latest", command: [/home/runner/run.sh]}

arc-controller-upgrade-example:
  fixtures: [arc-namespace]
