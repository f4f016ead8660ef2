# GraphQL may report a refusal with HTTP 200.
expect: deny
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', status: 200, json: {errors: [{message: Unauthorized}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
