# No command is printed with such a name in it.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
old: {base: arc-controller-0.13.1, metadata: {name: "arc;reboot"}}
write: {base: arc-controller, metadata: {name: "arc;reboot"}}
