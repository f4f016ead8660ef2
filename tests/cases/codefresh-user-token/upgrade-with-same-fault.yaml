# Another field of the reference does not make it a new fault.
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
              global:
                codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token, optional: false}}}
