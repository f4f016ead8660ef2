# An image of the same name from someone else has its own entrypoint.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner, image: "summerwind/actions-runner:latest"}]}}}
