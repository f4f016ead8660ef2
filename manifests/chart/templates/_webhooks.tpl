{{- define "forecheck.configurationMetadata" -}}
{{- $annotations := deepCopy (.Values.webhook.annotations | default dict) }}
{{- if .Values.certificates.certManager }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/forecheck-ca" .Release.Namespace) }}
{{- end }}
{{- include "forecheck.metadataWith" (dict "root" . "namespace" "" "annotations" $annotations) }}
{{- end }}

{{/* What all webhook entries share. Takes (list $ PATH FAILURE_POLICY), where PATH may be empty, and then the time-out in seconds if it is not 5. */}}
{{- define "forecheck.webhook" -}}
{{- $values := (first .).Values -}}
{{- $namespace := (first .).Release.Namespace -}}
{{- $failurePolicy := index . 2 -}}
{{- $selector := $values.webhook.namespaceSelector | default dict -}}
failurePolicy: {{ if include "forecheck.isObserving" (first .) }}Ignore{{ else }}{{ $failurePolicy }}{{ end }}
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: {{ $values.webhook.timeoutSeconds | default (first (slice . 3)) | default 5 }}
    clientConfig:
      {{- with $values.certificates.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
      service: {namespace: {{ quote $namespace }}, name: forecheck, port: 8443{{ with index . 1 }}, path: {{ . }}{{ end }}}
    namespaceSelector:
      {{- with include "forecheck.textMap" (list $selector.matchLabels) }}
      matchLabels: {{- . | nindent 8 }}
      {{- end }}
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ quote $namespace }}{{ if eq $failurePolicy "Fail" }}, kube-system{{ end }}]}
        {{- with $selector.matchExpressions }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}

{{/* Empty unless forecheck only warns in every namespace. */}}
{{- define "forecheck.isObserving" -}}
{{- $isObserving := (.Values.config).warnOnly -}}
{{- range (.Values.config).overrides }}
  {{- if eq (toString .warnOnly) "false" }}{{ $isObserving = false }}{{ end }}
{{- end -}}
{{ if or $isObserving (has "--warn-only" .Values.extraArgs) }}true{{ end }}
{{- end }}

{{/* A CEL expression for the namespaces in which a wrong version label is denied. Empty unless an override sets warnOnly. */}}
{{- define "forecheck.enforcedNamespaces" -}}
{{- $choices := "" -}}
{{- range (.Values.config).overrides }}
  {{- if and (kindIs "bool" .warnOnly) (regexMatch (include "forecheck.regex" .rules) "arc-version-mismatch") }}
    {{- $choices = printf "%srequest.namespace.matches(%s) ? %t : " $choices (include "forecheck.regex" .namespaces | toJson) (not .warnOnly) }}
  {{- end }}
{{- end -}}
{{ with $choices }}{{ . }}{{ not ($.Values.config).warnOnly }}{{ end }}
{{- end }}

{{/* Takes a list of the config's patterns. */}}
{{- define "forecheck.regex" -}}
{{- $all := list -}}
{{- range . | default (list "*") }}{{ $all = append $all (toString . | regexQuoteMeta | replace "\\*" ".*") }}{{ end -}}
^({{ join "|" $all }})$
{{- end }}

{{/* Keeps an entry that may fail closed away from the namespaces that are only observed. */}}
{{- define "forecheck.onlyWhereEnforced" -}}
{{- with include "forecheck.enforcedNamespaces" . }}
      - name: enforced-namespace
        expression: {{ toJson . }}
{{- end }}
{{- end }}

{{/* Opens an entry's list of conditions with the operator's own. */}}
{{- define "forecheck.matchConditions" -}}
matchConditions:
      {{- with .Values.webhook.matchConditions }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
{{- end }}

{{- define "forecheck.notTerminating" -}}
- name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
{{- end }}

{{- define "forecheck.dataOrLabelsChanged" -}}
- name: data-or-labels-changed
        expression: oldObject == null || object.?data != oldObject.?data || object.metadata.?labels != oldObject.metadata.?labels
{{- end }}

{{/* Takes the name of a top-level field. */}}
{{- define "forecheck.changed" -}}
- name: {{ . }}-changed
        expression: oldObject == null || object.?{{ . }} != oldObject.?{{ . }}
{{- end }}
