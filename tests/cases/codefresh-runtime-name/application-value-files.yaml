# The name may be in a values file in Git.
expect: unchecked
write:
  base: runtime-application
  spec: {source: {helm: {valuesObject: {argo-cd: {enabled: false}}, valueFiles: [runtime.yaml]}}}
