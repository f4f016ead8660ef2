apiVersion: v1
kind: ConfigMap
{{ include "forecheck.metadata" . }}
data:
  config.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
  {{- with .Values.certificates.clientCA }}
  client-ca.crt: {{ quote . }}
  {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "forecheck.metadata" . }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
---
apiVersion: v1
kind: Service
{{ include "forecheck.metadata" . }}
spec:
  selector:
    app.kubernetes.io/name: forecheck
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
{{ include "forecheck.metadata" . }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
  template:
    metadata:
      labels:
        app.kubernetes.io/name: forecheck
    spec:
      serviceAccountName: forecheck
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: forecheck}}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: forecheck
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/forecheck/config/config.yaml
            {{- if include "forecheck.givenSecret" . }}
            - --tls-cert=/etc/forecheck/tls/tls.crt
            - --tls-key=/etc/forecheck/tls/tls.key
            {{- end }}
            {{- if .Values.certificates.clientCA }}
            - --client-ca=/etc/forecheck/config/client-ca.crt
            {{- end }}
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: https, containerPort: 8443}
            - {name: health, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/forecheck/config, readOnly: true}
            {{- if include "forecheck.givenSecret" . }}
            - {name: tls, mountPath: /etc/forecheck/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: forecheck}
        {{- with include "forecheck.givenSecret" . }}
        - name: tls
          secret: {secretName: {{ . }}}
        {{- end }}
