# The overhead comes on top of the requests.
expect: warn
cluster:
  - {base: node-a}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 600m}}}
write: {base: large-web, spec: {template: {spec: {runtimeClassName: kata}}}}
