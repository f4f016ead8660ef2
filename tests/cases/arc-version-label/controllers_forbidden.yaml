# A refused lookup does not show that there is no controller.
expect: unchecked
fixtures: [arc-namespace, arc-controller]
forbidden: [deployments]
write:
  base: runner-set
  metadata: {labels: null}
