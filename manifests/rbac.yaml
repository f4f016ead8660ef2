# Rendered from chart/templates/rbac.yaml by `make manifests`. Edit that file.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: forecheck
  namespace: forecheck
  labels:
    app.kubernetes.io/name: forecheck
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: forecheck
  labels:
    app.kubernetes.io/name: forecheck
rules:
  # ARC's controllers, and Argo CD's server.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch]
  - apiGroups: [actions.github.com]
    resources: [autoscalingrunnersets]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps, namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list]
  # The Helm release that is being applied, listed by label. Secrets are never watched.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: forecheck
  labels:
    app.kubernetes.io/name: forecheck
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: forecheck}
subjects:
  - {kind: ServiceAccount, name: forecheck, namespace: forecheck}
