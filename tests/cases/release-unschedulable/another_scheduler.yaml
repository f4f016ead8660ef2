# Another scheduler has filters of its own.
expect: quiet
cluster:
  - {base: node-a, spec: {unschedulable: true}}
write: {base: deployment, spec: {template: {spec: {schedulerName: volcano}}}}
