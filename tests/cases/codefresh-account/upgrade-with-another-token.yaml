# Another refused token is a new fault.
expect: deny
cluster:
  - helmRelease:
      chart: gitops-runtime
      version: 0.22.2
      status: deployed
      objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}]
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', status: 401}]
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
            asYaml: {base: runtime-values-bundled, global: {codefresh: {userToken: {token: example-token}}}}
