# The anti-affinity of a running pod binds new pods too.
expect: warn
cluster:
  - {base: node-a}
  - {base: resident, spec: {affinity: {base: apart-from-web}}}
write: {base: deployment}
