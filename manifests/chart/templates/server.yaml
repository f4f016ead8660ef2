apiVersion: v1
kind: ConfigMap
{{ include "forecheck.metadata" . }}
data:
  config.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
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
            {{- if .Values.certificates.secretName }}
            - --tls-cert=/etc/forecheck/tls/tls.crt
            - --tls-key=/etc/forecheck/tls/tls.key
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
            {{- if .Values.certificates.secretName }}
            - {name: tls, mountPath: /etc/forecheck/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: forecheck}
        {{- with .Values.certificates.secretName }}
        - name: tls
          secret: {secretName: {{ . }}}
        {{- end }}
