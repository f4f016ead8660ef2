# A DaemonSet's pods tolerate a cordon, so this node must hold one too.
expect: warn
cluster:
  - {base: node-a, spec: {unschedulable: true}}
  - {base: node-b}
  - {base: resident}
write: {base: agent, spec: {template: {spec: {base: most-of-a-node}}}}
