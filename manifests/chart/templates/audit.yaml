{{- include "forecheck.requireValues" . -}}
{{- if .Values.audit.enabled -}}
apiVersion: v1
kind: ServiceAccount
{{ include "forecheck.namedMetadata" (list . "forecheck-audit") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "forecheck.clusterMetadata" (list . "forecheck-audit") }}
rules:
  {{- include "forecheck.rights" (list . "audit") }}
  {{- if .Values.families.precondition }}
  {{- range .Values.extraKinds }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [list]
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "forecheck.clusterMetadata" (list . "forecheck-audit") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: forecheck-audit}
subjects:
  - {kind: ServiceAccount, name: forecheck-audit, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: batch/v1
kind: CronJob
{{ include "forecheck.namedMetadata" (list . "forecheck-audit") }}
spec:
  schedule: {{ quote .Values.audit.schedule }}
  {{- with .Values.audit.timeZone }}
  timeZone: {{ quote . }}
  {{- end }}
  # An audit that outlasts the schedule must not pile up.
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: {{ int .Values.audit.activeDeadlineSeconds }}
      template:
        {{- include "forecheck.podMetadata" (list . "forecheck-audit" .Values.audit.podLabels .Values.audit.podAnnotations) | nindent 8 }}
        spec:
          serviceAccountName: forecheck-audit
          {{- include "forecheck.jobSettings" . | nindent 10 }}
          containers:
            - name: audit
              {{- include "forecheck.containerSettings" . | nindent 14 }}
              args: [audit, --write-reports, --exit-zero, --config, /etc/forecheck/config/config.yaml]
              resources: {{- toYaml .Values.audit.resources | nindent 16 }}
              volumeMounts:
                - {name: config, mountPath: /etc/forecheck/config, readOnly: true}
                {{- with .Values.extraVolumeMounts }}
                {{- toYaml . | nindent 16 }}
                {{- end }}
          volumes:
            - name: config
              configMap: {name: forecheck}
            {{- with .Values.extraVolumes }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
{{- end }}
