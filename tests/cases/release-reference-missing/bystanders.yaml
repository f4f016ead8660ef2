# These have the name, but none of them makes a Secret of it.
expect: warn
write:
  helmRelease:
    objects:
      - {base: web}
      - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: database}, spec: {secretName: tls}}
      - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: database}}
      - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: database}}
