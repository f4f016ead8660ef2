# There is no volume at all.
expect: warn
cluster:
  - {base: manual-class}
write: {base: manual-set}
