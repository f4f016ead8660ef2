# A controller of the next minor version deletes the stored set.
expect: warn
cluster: [{base: runner-set}]
write: {base: controller-application, spec: {source: {targetRevision: 0.15.0}}}
