# It gets no certificate.
expect: warn
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, annotations: {cert-manager.io/cluster-issuer: acme}}, spec: {tls: [{secretName: a}], defaultBackend: {service: {name: a, port: {number: 80}}}}}
