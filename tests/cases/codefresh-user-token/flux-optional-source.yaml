# An optional source that is missing may yet bring the token.
expect: warn
write: {base: runtime-helm-release, spec: {valuesFrom: [{kind: Secret, name: later, optional: true}]}}
