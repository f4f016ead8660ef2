# An App's token reports no scopes.
expect: unchecked
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json: {data: {me: {id: admin, activeAccount: {base: codefresh-account}}}}
  - {url: 'api.github.com:443', status: 200}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data:
          values.yaml:
            asYaml:
              base: runtime-values-bundled
              global: {runtime: {gitCredentials: {password: {value: planted-token}}}}
