# The workload is a StatefulSet.
expect: warn
write:
  helmRelease:
    objects:
      - {base: stateful-set, metadata: {name: web}}
      - {base: web-autoscaler}
