# A high priority evicts nothing under preemptionPolicy Never.
expect: warn
cluster:
  - {base: node-a}
  - {base: resident}
  - {base: high-priority, preemptionPolicy: Never}
write: {base: large-web, spec: {template: {spec: {priorityClassName: high}}}}
