# The class adds its tolerations to the pod.
expect: quiet
cluster:
  - {base: node-a, spec: {taints: [{key: sandbox, effect: NoSchedule}]}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, scheduling: {tolerations: [{key: sandbox}]}}
write: {base: deployment, spec: {template: {spec: {runtimeClassName: kata}}}}
