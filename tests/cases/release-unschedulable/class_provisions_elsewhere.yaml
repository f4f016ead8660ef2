# The class makes volumes only in a zone without nodes.
expect: warn
cluster:
  - {base: node-a}
  - {base: storage-class, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [west]}]}]}
write: {base: stateful-set, spec: {volumeClaimTemplates: [{base: claim, spec: {storageClassName: standard}}]}}
