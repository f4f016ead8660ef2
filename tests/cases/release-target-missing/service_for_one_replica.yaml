# The controller adds this label.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: stateful-set}
      - {base: web-service, spec: {selector: {statefulset.kubernetes.io/pod-name: db-0}}}
