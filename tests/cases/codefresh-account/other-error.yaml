# Any other error says nothing about the token.
expect: unchecked
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', status: 200, json: {errors: [{message: internal error}]}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
