# Runners are held against empty nodes, so no pod is listed.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident}
write: {base: runner-set, spec: {template: {spec: {containers: [{name: runner, image: runner, resources: {requests: {cpu: 2}}}]}}}}
forbidden: [pods]
