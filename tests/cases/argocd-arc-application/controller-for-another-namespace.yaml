# A controller that watches one namespace leaves the sets of others alone.
expect: quiet
cluster: [{base: runner-set}]
write:
  base: controller-application
  spec: {source: {targetRevision: 0.15.0, helm: {valuesObject: {flags: {watchSingleNamespace: team-b}}}}}
