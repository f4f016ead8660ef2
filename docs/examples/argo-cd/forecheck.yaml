apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: forecheck
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/forecheck.git
    targetRevision: v0.3.0
    path: manifests/chart
    helm:
      valuesObject:
        image: {repository: registry.example.com/forecheck}
        config: {warnOnly: true}
  destination:
    server: https://kubernetes.default.svc
    namespace: forecheck
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, RespectIgnoreDifferences=true]
  ignoreDifferences:
    # forecheck or cert-manager fills in the CA.
    - group: admissionregistration.k8s.io
      kind: MutatingWebhookConfiguration
      name: forecheck
      jqPathExpressions: [".webhooks[]?.clientConfig.caBundle"]
    - group: admissionregistration.k8s.io
      kind: ValidatingWebhookConfiguration
      name: forecheck
      jqPathExpressions: [".webhooks[]?.clientConfig.caBundle"]
    # Kubernetes fills in the rules of an aggregated role.
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
      name: forecheck-aggregated
      jqPathExpressions: [".rules"]
