{{/* Takes (list $ NAME LABELS ANNOTATIONS). The Service, the budget and the PodMonitor select by the name alone. */}}
{{- define "forecheck.podMetadata" -}}
metadata:
  labels:
    {{- include "forecheck.textMap" (list (first .).Values.commonLabels (index . 2) (dict "app.kubernetes.io/name" (index . 1))) | nindent 4 }}
  {{- with include "forecheck.textMap" (slice . 3) }}
  annotations: {{- . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* What the pods of the webhook, the audit and the test share. */}}
{{- define "forecheck.podSettings" -}}
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with include "forecheck.textMap" (list .Values.nodeSelector) }}
nodeSelector: {{- . | nindent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.dnsConfig }}
dnsConfig: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Pod affinity is about the webhook's replicas, so the audit and the test take only the node affinity. */}}
{{- define "forecheck.jobSettings" -}}
restartPolicy: Never
{{ include "forecheck.podSettings" . }}
{{- with (.Values.affinity).nodeAffinity }}
affinity:
  nodeAffinity: {{- toYaml . | nindent 4 }}
{{- end }}
{{- end }}

{{- define "forecheck.containerSettings" -}}
{{- $image := .Values.image -}}
{{- /* A number from a values file is a float, which Go prints with an exponent. */ -}}
{{- $tag := kindIs "float64" $image.tag | ternary (toJson $image.tag) $image.tag -}}
image: {{ $image.repository }}{{ with $image.digest }}@{{ . }}{{ else }}:{{ $tag | default $.Chart.AppVersion }}{{ end }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
{{- with .Values.env }}
env: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
