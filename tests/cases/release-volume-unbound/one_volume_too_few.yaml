# Each replica needs its own.
expect: warn
cluster:
  - {base: manual-volume}
write: {base: manual-set}
