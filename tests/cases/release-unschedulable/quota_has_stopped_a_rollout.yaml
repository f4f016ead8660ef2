# The old pods fill the quota, and the controller says that it cannot add one.
expect: warn
cluster:
  - {base: full-quota}
  - {base: running-pair, status: {updatedReplicas: 0, conditions: [{type: ReplicaFailure, status: 'True'}]}}
audit: true
