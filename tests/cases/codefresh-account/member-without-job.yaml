# Only the Job is known to ask for an admin.
expect: warn
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts:
  - url: 'g.codefresh.io:443'
    status: 200
    json: {data: {me: {id: member, activeAccount: {base: codefresh-account}}}}
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, installer: {skipValidation: true}}}}
