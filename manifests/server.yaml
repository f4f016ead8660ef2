# Rendered from manifests/chart/templates/server.yaml by `make manifests`. Edit that file.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
data:
  config.yaml: |
    {}
---
apiVersion: v1
kind: Service
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
spec:
  selector:
    app.kubernetes.io/name: forecheck
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
spec:
  replicas: 2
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
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: forecheck}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: forecheck}}
      containers:
        - name: forecheck
          image: forecheck:0.3.0
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          args:
            - serve
            - --config=/etc/forecheck/config/config.yaml
          ports:
            - {name: https, containerPort: 8443}
            - {name: health, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 64Mi
          volumeMounts:
            - {name: config, mountPath: /etc/forecheck/config, readOnly: true}
      volumes:
        - name: config
          configMap: {name: forecheck}
