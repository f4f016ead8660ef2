# Two claims want the only volume.
expect: warn
cluster:
  - {base: manual-volume}
write:
  helmRelease:
    objects:
      - {base: manual-claim}
      - {base: manual-claim, metadata: {name: logs}}
