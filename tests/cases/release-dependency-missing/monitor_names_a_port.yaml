# It has the name.
expect: quiet
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: v1, kind: Service, metadata: {name: web, namespace: edge, labels: {app: web}}, spec: {ports: [{name: http, port: 80}]}}
      - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a, namespace: edge}, spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: http}]}}
