# A second host does not make the first a new fault.
expect: warn
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects:
        - base: runtime-helm-hook
          data:
            values.yaml:
              asYaml:
                base: runtime-values-bundled
                global: {runtime: {ingress: {enabled: true, hosts: [a.test/x]}}}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    revision: 2
    status: pending-upgrade
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {ingress: {enabled: true, hosts: [a.test/x, b.test]}}}
