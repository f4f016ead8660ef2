# The first attempt left its claim behind.
expect: warn
cluster:
  - {base: claim, metadata: {name: data-db-0}, status: {phase: Pending}}
write: {base: stateful-set}
