# The Job only searches the header for each word.
expect: quiet
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json:
      data:
        me:
          id: admin
          activeAccount:
            base: codefresh-account
            gitProvider: BITBUCKET
            gitApiUrl: 'https://bitbucket.org/api/2.0'
  - url: 'bitbucket.org:443'
    status: 200
    headers: {x-oauth-scopes: 'account:write, repository:admin, team:write, read:webhook:bitbucket'}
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
