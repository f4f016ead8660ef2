# The small claim leaves the large volume to the other.
expect: quiet
cluster:
  - {base: manual-volume, metadata: {name: a-large}, spec: {capacity: {storage: 5Gi}}}
  - {base: manual-volume}
write:
  helmRelease:
    objects:
      - {base: manual-claim}
      - {base: manual-claim, metadata: {name: logs}, spec: {resources: {requests: {storage: 5Gi}}}}
