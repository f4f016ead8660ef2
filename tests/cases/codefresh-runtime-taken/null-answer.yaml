# A null runtime means that the name is free.
expect: quiet
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', status: 200, json: {data: {runtime: null}}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
