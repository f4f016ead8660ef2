apiVersion: v1
kind: ServiceAccount
{{ include "forecheck.metadata" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.clusterMetadata" . }}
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
{{ include "forecheck.clusterMetadata" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: forecheck}
subjects:
  - {kind: ServiceAccount, name: forecheck, namespace: {{ .Release.Namespace }}}
