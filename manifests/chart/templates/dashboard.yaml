{{- include "forecheck.requireValues" . -}}
{{- $dashboard := .Values.dashboard }}
{{- if $dashboard.enabled -}}
{{- $labels := $dashboard.labels | default (dict "grafana_dashboard" "1") -}}
{{- $namespace := $dashboard.namespace | default .Release.Namespace -}}
apiVersion: v1
kind: ConfigMap
{{ include "forecheck.metadataWith" (dict "root" . "name" "forecheck-dashboard" "namespace" $namespace "labels" $labels "annotations" $dashboard.annotations) }}
data:
  forecheck.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
