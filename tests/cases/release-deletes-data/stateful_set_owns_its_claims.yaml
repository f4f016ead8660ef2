expect: deny
cluster:
  - {base: stateful-set}
  - {base: claim-on-disk, metadata: {ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db}]}}
  - {base: deleted-volume}
  - {helmRelease: {status: deployed, objects: [{base: stateful-set}]}}
write: {base: has-only-settings}
