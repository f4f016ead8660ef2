# The RuntimeClass adds to each pod.
expect: warn
cluster:
  - {base: quota, spec: {hard: {cpu: 400m}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 50m}}}
write: {base: pair, spec: {template: {spec: {runtimeClassName: kata}}}}
