# A LimitRange acts before the pod is validated.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster: [{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, default: {nvidia.com/gpu: 1}}]}}]
write: {base: runner-set, spec: {template: {spec: {containers: [{name: runner, image: a, command: [/home/runner/run.sh], resources: {requests: {nvidia.com/gpu: 1}}}]}}}}
