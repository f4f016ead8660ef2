# The platform does not answer.
expect: unchecked
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: []
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
