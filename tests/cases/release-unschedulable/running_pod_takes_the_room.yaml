# The node is large enough, but half of it is taken.
expect: warn
cluster:
  - {base: node-a}
  - {base: resident}
write: {base: large-web}
