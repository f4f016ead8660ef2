# TCP and UDP ports do not clash.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: resident, spec: {containers: [{name: dns, ports: [{hostPort: 8080, protocol: UDP}]}]}}
write: {base: agent, spec: {template: {spec: {base: on-host-port}}}}
