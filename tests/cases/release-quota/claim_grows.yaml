# The claim's old size is given back, and the new one is still too large.
expect: warn
cluster:
  - {base: quota, spec: {hard: {requests.storage: 3Gi}}, status: {used: {requests.storage: 2Gi}}}
  - {base: bound-claim}
  - {base: storage-class, allowVolumeExpansion: true}
check:
  files:
    shop.yaml:
      - {base: larger-claim, spec: {resources: {requests: {storage: 3Gi}}}}
