# Another missing Secret is a new fault.
expect: deny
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
                global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token}}}}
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
              global: {codefresh: {userToken: {token: null, secretKeyRef: {name: admin, key: token}}}}
