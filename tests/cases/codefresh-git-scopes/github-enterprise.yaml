# An address without a path gets the API's.
expect: deny
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json: {data: {me: {id: admin, activeAccount: {base: codefresh-account, gitApiUrl: 'https://git.example.test'}}}}
  - {url: 'git.example.test:443/api/v3', status: 200, headers: {x-oauth-scopes: gist}}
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
