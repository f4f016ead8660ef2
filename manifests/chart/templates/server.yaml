{{- include "forecheck.requireValues" . -}}
{{- if eq (int .Values.port) (int .Values.healthPort) }}
{{- fail "port and healthPort have to differ." }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
{{ include "forecheck.metadata" . }}
data:
  config.yaml: |
    {{- include "forecheck.config" . | nindent 4 }}
  {{- with .Values.certificates.clientCA }}
  client-ca.crt: {{ quote . }}
  {{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "forecheck.metadata" . }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
{{- end }}
---
apiVersion: v1
kind: Service
{{ include "forecheck.metadataWith" (dict "root" . "annotations" .Values.serviceAnnotations) }}
spec:
  selector:
    app.kubernetes.io/name: forecheck
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
{{ include "forecheck.metadataWith" (dict "root" . "annotations" .Values.deploymentAnnotations) }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.strategy }}
    {{- toYaml .Values.strategy | nindent 4 }}
    {{- else if .Values.hostNetwork }}
    # An added pod would wait for ever if every node's ports were taken.
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
  template:
    {{- /* Watches start with the process, so switching a family restarts the pods. */}}
    {{- $restart := dict }}
    {{- with include "forecheck.familiesOff" . }}{{ $restart = dict "forecheck.dev/families-off" . }}{{ end }}
    {{- include "forecheck.podMetadata" (list . "forecheck" .Values.podLabels .Values.podAnnotations $restart) | nindent 4 }}
    spec:
      serviceAccountName: forecheck
      {{- include "forecheck.podSettings" . | nindent 6 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- if or .Values.dnsPolicy .Values.hostNetwork }}
      dnsPolicy: {{ .Values.dnsPolicy | default "ClusterFirstWithHostNet" }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: forecheck}}
        {{- end }}
        {{- end }}
      containers:
        - name: forecheck
          {{- include "forecheck.containerSettings" . | nindent 10 }}
          args:
            - serve
            - --config=/etc/forecheck/config/config.yaml
            {{- if ne (int .Values.port) 8443 }}
            - --listen=:{{ .Values.port }}
            {{- end }}
            {{- if ne (int .Values.healthPort) 8080 }}
            - --health-listen=:{{ .Values.healthPort }}
            {{- end }}
            {{- if include "forecheck.givenSecret" . }}
            - --tls-cert=/etc/forecheck/tls/tls.crt
            - --tls-key=/etc/forecheck/tls/tls.key
            {{- end }}
            {{- if .Values.certificates.clientCA }}
            - --client-ca=/etc/forecheck/config/client-ca.crt
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- /* On the host network each pod gets these as host ports, so the scheduler never puts two on one node. */}}
          ports:
            - {name: https, containerPort: {{ .Values.port }}}
            - {name: health, containerPort: {{ .Values.healthPort }}}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/forecheck/config, readOnly: true}
            {{- if include "forecheck.givenSecret" . }}
            - {name: tls, mountPath: /etc/forecheck/tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: forecheck}
        {{- with include "forecheck.givenSecret" . }}
        - name: tls
          secret: {secretName: {{ . }}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
