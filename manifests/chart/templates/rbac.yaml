{{- include "forecheck.requireValues" . -}}
apiVersion: v1
kind: ServiceAccount
{{ include "forecheck.metadataWith" (dict "root" . "annotations" .Values.serviceAccountAnnotations) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.clusterMetadata" (list . "forecheck") }}
rules:
  # To keep the secret paths filled in, and with its own certificates caBundle too.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [forecheck]
    verbs: [get, patch]
  # files/rights.yaml in the chart says which family needs each of the rest.
  {{- include "forecheck.rights" (list . "webhook") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "forecheck.clusterMetadata" (list . "forecheck") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: forecheck}
subjects:
  - {kind: ServiceAccount, name: forecheck, namespace: {{ quote .Release.Namespace }}}
{{- if .Values.families.precondition }}
---
# What declared preconditions may read besides. Kubernetes fills in the rules: an empty list here would be drift to Argo CD.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.clusterMetadata" (list . "forecheck-aggregated") }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        forecheck.dev/aggregate-to-forecheck: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "forecheck.clusterMetadata" (list . "forecheck-aggregated") }}
{{ include "forecheck.sharedBinding" (list . "forecheck-aggregated") }}
{{- with .Values.extraRules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.metadataWith" (dict "root" $ "name" "forecheck-extra" "namespace" "" "labels" (dict "forecheck.dev/aggregate-to-forecheck" "true")) }}
rules: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- if not (include "forecheck.givenSecret" .) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "forecheck.metadata" . }}
rules:
  # The Secret is created by server-side apply, which resourceNames can restrict.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [forecheck-certificates]
    verbs: [create, get, patch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "forecheck.metadata" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: forecheck}
subjects:
  - {kind: ServiceAccount, name: forecheck, namespace: {{ quote .Release.Namespace }}}
{{- end }}
{{- if and .Values.readSecrets .Values.secretNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.clusterMetadata" (list . "forecheck-secrets") }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
{{- range uniq .Values.secretNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "forecheck.metadataWith" (dict "root" $ "name" "forecheck-secrets" "namespace" .) }}
{{ include "forecheck.sharedBinding" (list $ "forecheck-secrets") }}
{{- end }}
{{- end }}
