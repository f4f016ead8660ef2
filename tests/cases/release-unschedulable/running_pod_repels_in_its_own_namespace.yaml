# A term that names no namespace means that of its pod.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident, metadata: {namespace: other}, spec: {affinity: {base: apart-from-web}}}
write: {base: deployment}
