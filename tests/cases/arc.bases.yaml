# A controller, and all that a plain runner set needs.
arc-example:
  fixtures: [arc-namespace, arc-controller, crds]

arc-controller-access-example:
  fixtures: [arc-controller-chart, crds]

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
  fixtures: [arc-namespace, crds]

arc-manager:
  name: manager
  image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
  args: [--auto-scaling-runner-set-only, --listener-metrics-addr=0]

arc-controller:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: arc
    labels: {app.kubernetes.io/part-of: gha-rs-controller, app.kubernetes.io/version: 0.14.2}
  spec:
    selector: {matchLabels: {app: arc}}
    template:
      metadata: {labels: {app: arc}}
      spec:
        serviceAccountName: arc
        containers: [{base: arc-manager}]

arc-controller-0.13.1:
  base: arc-controller
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
  spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.13.1"}]}}}

arc-controller-0.9.2:
  base: arc-controller
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
  spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.9.2"}]}}}

# Nothing but the Deployment's label hints at this controller's version.
arc-controller-latest:
  base: arc-controller
  spec: {template: {spec: {containers: [{base: arc-manager, image: "mirror.example.test:5000/controller:latest"}]}}}

arc-secret: {apiVersion: v1, kind: Secret, metadata: {name: github-token}}

arc-app-secret:
  base: arc-secret
  stringData:
    github_app_id: "1"
    github_app_installation_id: "2"
    github_app_private_key: "-----BEGIN RSA PRIVATE KEY-----\nMAMCAQA=\n-----END RSA PRIVATE KEY-----"
