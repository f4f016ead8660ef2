# A bare 403 may come from a firewall.
expect: unchecked
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', status: 403}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
