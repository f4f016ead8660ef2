# A controller keeps the sets of its own minor version.
expect: quiet
cluster: [{base: runner-set}]
write: {base: controller-application, spec: {source: {targetRevision: 0.14.1}}}
