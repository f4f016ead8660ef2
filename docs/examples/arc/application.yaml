apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: runners
spec:
  project: default
  source:
    repoURL: https://git.example.test/infra
    path: runners
  destination:
    server: https://kubernetes.default.svc
    namespace: arc-runners
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
  # Needed only if Git holds a listenerTemplate, which forecheck removes.
  ignoreDifferences:
    - group: actions.github.com
      kind: AutoscalingRunnerSet
      jsonPointers: [/spec/listenerTemplate]
