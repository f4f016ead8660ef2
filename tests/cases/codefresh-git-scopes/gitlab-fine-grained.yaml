# A fine-grained token's permissions are not among its scopes.
expect: unchecked
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json:
      data:
        me:
          id: admin
          activeAccount: {base: codefresh-account, gitProvider: GITLAB, gitApiUrl: 'https://gitlab.example.test'}
  - {url: 'gitlab.example.test:443', status: 200, json: {scopes: [granular]}}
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
