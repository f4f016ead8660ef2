# Nothing is looked up in a namespace that has yet to be filled in.
expect: quiet
fixtures: [argo-cd, crds]
check:
  files:
    release.yaml:
      - {base: runtime-helm-release, spec: {targetNamespace: '${NAMESPACE}', values: {base: runtime-values}}}
