# A pod that names no class gets the global default.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident}
  - {base: high-priority, globalDefault: true}
write: {base: large-web}
