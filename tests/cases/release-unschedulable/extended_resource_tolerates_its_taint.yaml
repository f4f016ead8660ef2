# ExtendedResourceToleration adds the toleration.
expect: quiet
cluster:
  - {base: node, spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}, status: {allocatable: {nvidia.com/gpu: 1}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, resources: {limits: {nvidia.com/gpu: 1}}}]}}}}
