{{/* Every template starts with this, so that a missing value stops helm with advice and not with a nil pointer. */}}
{{- define "forecheck.requireValues" -}}
{{- $sections := list "audit" "certificates" "dashboard" "families" "image" "networkPolicy" "podDisruptionBudget" "podMonitor" "prometheusRule" "webhook" }}
{{- range concat $sections (list "port" "healthPort") }}
  {{- if kindIs "invalid" (index $.Values .) }}
    {{- fail (printf "The value %s is missing: upgrade with --reset-then-reuse-values instead of --reuse-values, and do not set it to null." .) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes a list of maps, of which later ones win. Values become text, since --set makes numbers and booleans. */}}
{{- define "forecheck.textMap" -}}
{{- $all := dict }}
{{- range . }}
  {{- range $key, $value := . }}
    {{- $_ := set $all $key (kindIs "string" $value | ternary $value (toJson $value)) }}
  {{- end }}
{{- end }}
{{- if $all }}{{ toYaml $all }}{{ end }}
{{- end }}

{{/*
Takes a dict with root, and optionally name, namespace ("" for none), labels and annotations.
Names do not depend on the release: the webhooks are cluster-wide, so a cluster has one install.
*/}}
{{- define "forecheck.metadataWith" -}}
metadata:
  name: {{ .name | default "forecheck" }}
  {{- with hasKey . "namespace" | ternary .namespace .root.Release.Namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "forecheck.textMap" (list .root.Values.commonLabels .labels (dict "app.kubernetes.io/name" "forecheck")) | nindent 4 }}
  {{- with include "forecheck.textMap" (list .root.Values.commonAnnotations .annotations) }}
  annotations: {{- . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "forecheck.metadata" -}}
{{ include "forecheck.metadataWith" (dict "root" .) }}
{{- end }}

{{/* Takes (list $ NAME). */}}
{{- define "forecheck.namedMetadata" -}}
{{ include "forecheck.metadataWith" (dict "root" (first .) "name" (last .)) }}
{{- end }}

{{/* Takes (list $ NAME). */}}
{{- define "forecheck.clusterMetadata" -}}
{{ include "forecheck.metadataWith" (dict "root" (first .) "name" (last .) "namespace" "") }}
{{- end }}

{{/* The Secret to mount. Empty if forecheck makes its own certificates. */}}
{{- define "forecheck.givenSecret" -}}
{{ .Values.certificates.secretName | default (ternary "forecheck-tls" "" (not (not .Values.certificates.certManager))) }}
{{- end }}

{{/* The families that are off, separated by commas. */}}
{{- define "forecheck.familiesOff" -}}
{{- $off := list }}
{{- range $family, $isOn := .Values.families }}
  {{- if not $isOn }}{{ $off = append $off $family }}{{ end }}
{{- end }}
{{- join "," $off }}
{{- end }}

{{/* The config file: the value `config`, with the rules of each family that is off turned off. */}}
{{- define "forecheck.config" -}}
{{- include "forecheck.checkConfig" . }}
{{- $config := deepCopy (.Values.config | default dict) }}
{{- $ids := (.Files.Get "files/rules.yaml" | fromYaml).ids }}
{{- with include "forecheck.familiesOff" . }}
  {{- $modes := $config.rules | default dict }}
  {{- $patterns := list }}
  {{- range $family := splitList "," . }}
    {{- $patterns = append $patterns (printf "%s-*" $family) }}
    {{- range $ids }}
      {{- if hasPrefix (printf "%s-" $family) . }}{{ $_ := set $modes . "off" }}{{ end }}
    {{- end }}
  {{- end }}
  {{- $_ := set $config "rules" $modes }}
  {{- /* An override beats `rules`, and the first that matches wins. */}}
  {{- with $config.overrides }}
    {{- $_ := set $config "overrides" (prepend . (dict "rules" $patterns "mode" "off")) }}
  {{- end }}
{{- end }}
{{- toYaml $config }}
{{- end }}
