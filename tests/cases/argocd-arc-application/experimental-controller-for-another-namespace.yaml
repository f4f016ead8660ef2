# The experimental chart has its scope under another key.
expect: quiet
cluster: [{base: runner-set}]
write:
  base: controller-application
  spec:
    source:
      chart: gha-runner-scale-set-controller-experimental
      targetRevision: 0.15.0
      helm: {valuesObject: {controller: {manager: {config: {watchSingleNamespace: team-b}}}}}
