# A mirror keeps the path of the stock image.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner, image: "mirror.example.test:5000/ghcr/actions/actions-runner:2.330.0@sha256:abc"}]}}}
