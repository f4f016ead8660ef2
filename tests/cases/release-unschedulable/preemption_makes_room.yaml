# The scheduler evicts the pod of lower priority.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident}
  - {base: high-priority}
write: {base: large-web, spec: {template: {spec: {priorityClassName: high}}}}
