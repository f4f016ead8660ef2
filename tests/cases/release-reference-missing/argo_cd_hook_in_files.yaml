# Argo CD waits for a PreSync hook before it applies the rest.
expect: warn
check:
  files:
    all.yaml: [{base: migration, metadata: {annotations: {helm.sh/hook: null, argocd.argoproj.io/hook: PreSync}}}, {base: database}]
