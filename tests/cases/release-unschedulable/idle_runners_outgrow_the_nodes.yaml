# The runners of minRunners all run at once.
expect: warn
cluster:
  - {base: node-a}
write: {base: runner-set, spec: {minRunners: 2, template: {spec: {containers: [{name: runner, image: runner, resources: {requests: {cpu: 2}}}]}}}}
