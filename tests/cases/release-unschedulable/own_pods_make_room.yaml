# The pod in the way is the one that the update replaces.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident-of-web}
write: {base: large-web}
old: {base: deployment}
