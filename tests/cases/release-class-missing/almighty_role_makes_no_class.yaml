# A controller that may do anything still makes no class unless it is meant to.
expect: warn
write:
  helmRelease:
    objects:
      - {base: job, spec: {template: {spec: {priorityClassName: high}}}}
      - {base: maker-binding, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: cluster-admin}}
