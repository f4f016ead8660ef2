# A claim template is measured like a claim.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 2Gi}}]}}
write: {base: stateful-set}
