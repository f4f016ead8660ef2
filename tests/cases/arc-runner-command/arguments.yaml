# The image has no entrypoint, so the arguments are the command.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner, image: "ghcr.io/actions/actions-runner", args: [/home/runner/run.sh]}]}}}
