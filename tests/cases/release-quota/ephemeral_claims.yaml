# Each pod gets a claim.
expect: warn
cluster:
  - {base: quota, spec: {hard: {count/persistentvolumeclaims: 1}}}
write: {base: pair, spec: {template: {spec: {volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}}]}}}}
