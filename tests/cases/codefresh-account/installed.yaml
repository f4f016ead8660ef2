# An installed runtime uses its own token.
expect: warn
cluster: [{base: runtime-token, stringData: {token: planted-token-of-the-runtime}}]
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - {url: 'g.codefresh.io:443', authorization: of-the-runtime, status: 200, json: {data: {runtime: {}}}}
  - {url: 'g.codefresh.io:443', status: 401}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
