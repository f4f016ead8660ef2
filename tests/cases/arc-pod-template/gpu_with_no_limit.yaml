# Such a resource cannot be overcommitted.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {template: {spec: {containers: [{name: runner, image: a, command: [/home/runner/run.sh], resources: {requests: {nvidia.com/gpu: 1}}}]}}}}
