{{- include "forecheck.requireValues" . -}}
# The webhook is never sent its own namespace, so `forecheck check --cluster` and `forecheck audit` judge this.
apiVersion: v1
kind: ConfigMap
{{ include "forecheck.metadataWith" (dict "root" . "name" "forecheck-preconditions" "labels" (dict "forecheck.dev/kind" "preconditions")) }}
data:
  preconditions.yaml: |
    apiVersion: forecheck.dev/v1alpha1
    kind: Preconditions
    requires:
      - kubernetes: ">=1.30"
        remedy: Upgrade the cluster, since forecheck narrows its webhooks with matchConditions.
      {{- if .Values.certificates.certManager }}
      - api: {apiVersion: cert-manager.io/v1, kind: Certificate}
        remedy: Install cert-manager, or let forecheck make its own certificates.
      {{- else if .Values.certificates.secretName }}
      - secret: {name: {{ quote .Values.certificates.secretName }}, keys: [tls.crt, tls.key]}
        remedy: Create the Secret with certs/issue.sh or your own issuer, or let forecheck make its own certificates.
      {{- end }}
      {{- if .Values.audit.enabled }}
      - anyOf:
          - api: {apiVersion: wgpolicyk8s.io/v1alpha2, kind: PolicyReport}
          - api: {apiVersion: openreports.io/v1alpha1, kind: Report}
        action: warn
        remedy: Install the CRDs of either, since the scheduled audit has nowhere else to write.
      {{- end }}
      {{- if .Values.monitoring }}
      {{- range list "PodMonitor" "PrometheusRule" }}
      - api: {apiVersion: monitoring.coreos.com/v1, kind: {{ . }}}
        remedy: Install the Prometheus operator, or set monitoring to false.
      {{- end }}
      {{- end }}
