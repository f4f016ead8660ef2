{{- include "forecheck.requireValues" . -}}
{{- if .Values.monitoring }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "forecheck.metadataWith" (dict "root" . "labels" .Values.podMonitor.labels) }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
  podMetricsEndpoints:
    - port: health
      {{- with .Values.podMonitor.interval }}
      interval: {{ . }}
      {{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "forecheck.metadataWith" (dict "root" . "labels" .Values.prometheusRule.labels) }}
spec:
  groups:
    - name: forecheck
      rules:
        {{- $alerts := (.Files.Get "files/alerts.yaml" | fromYaml).alerts }}
        {{- $names := list }}
        {{- range $alerts }}{{ $names = append $names .alert }}{{ end }}
        {{- range .Values.prometheusRule.disabledAlerts }}
        {{- if not (has . $names) }}{{ fail (printf "In disabledAlerts, %q is not one of %s." . (join ", " $names)) }}{{ end }}
        {{- end }}
        {{- range $alerts }}
        {{- if not (has .alert ($.Values.prometheusRule.disabledAlerts | default list)) }}
        {{- $_ := set . "labels" (include "forecheck.textMap" (list .labels $.Values.prometheusRule.alertLabels) | fromYaml) }}
        {{- toYaml (list .) | nindent 8 }}
        {{- end }}
        {{- end }}
{{- end }}
