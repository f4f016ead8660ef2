# The controller can be told not to copy the label.
expect: quiet
cluster:
  - {base: argocd-settings, data: {application.resourceTrackingMethod: label}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: arc, labels: {app.kubernetes.io/part-of: gha-rs-controller, app.kubernetes.io/version: 0.14.2}}
    spec:
      template:
        spec:
          containers:
            - name: manager
              image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
              args: [--auto-scaling-runner-set-only, --exclude-label-propagation-prefix=app.kubernetes.io/instance]
write: {base: pruning-set-application}
