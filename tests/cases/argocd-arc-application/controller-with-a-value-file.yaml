# A value file in Git may limit the controller to another namespace.
expect: unchecked
cluster: [{base: runner-set}]
write: {base: controller-application, spec: {source: {targetRevision: 0.15.0, helm: {valueFiles: [values.yaml]}}}}
