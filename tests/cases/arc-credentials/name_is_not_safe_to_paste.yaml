# A shell would run this name, so no command is printed.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigSecret: "$(reboot)"}
