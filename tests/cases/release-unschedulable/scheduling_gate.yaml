# Whoever lifts the gate may change the pod, or add a node first.
expect: quiet
cluster:
  - {base: node-a, spec: {unschedulable: true}}
write: {base: deployment, spec: {template: {spec: {schedulingGates: [{name: example.test/queue}]}}}}
