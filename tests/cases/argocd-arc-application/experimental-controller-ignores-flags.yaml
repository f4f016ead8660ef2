# The experimental chart does not read flags.
expect: warn
cluster: [{base: runner-set}]
write:
  base: controller-application
  spec:
    source:
      chart: gha-runner-scale-set-controller-experimental
      targetRevision: 0.15.0
      helm: {valuesObject: {flags: {watchSingleNamespace: team-b}}}
