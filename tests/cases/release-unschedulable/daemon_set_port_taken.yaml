# One node's port is taken, and a DaemonSet needs them all.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: resident, spec: {base: on-host-port, nodeName: c}}
write: {base: agent, spec: {template: {spec: {base: on-host-port}}}}
