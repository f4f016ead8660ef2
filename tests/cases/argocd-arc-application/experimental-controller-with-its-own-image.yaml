# The image, and not the chart, decides which sets are kept.
expect: quiet
cluster: [{base: runner-set}]
write:
  base: controller-application
  spec:
    source:
      chart: gha-runner-scale-set-controller-experimental
      targetRevision: 0.15.0
      helm: {parameters: [{name: controller.manager.container.image, value: "registry.example.test/controller:0.14.2"}]}
