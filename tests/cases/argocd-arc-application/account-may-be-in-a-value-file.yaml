# A value file in Git may set the account.
expect: unchecked
write: {base: set-application, spec: {source: {helm: {valuesObject: null, valueFiles: [values.yaml]}}}}
