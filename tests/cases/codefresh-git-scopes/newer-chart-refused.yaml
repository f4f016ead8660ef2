# No chart can use a token that the provider refuses.
expect: deny
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json: {data: {me: {id: admin, activeAccount: {base: codefresh-account}}}}
  - {url: 'api.github.com:443', status: 401}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.30.0
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {gitCredentials: {password: {value: planted-token}}}}
