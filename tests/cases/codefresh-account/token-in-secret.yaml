# A token from a Secret goes to a host that is listed by name.
expect: deny
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: user}, stringData: {token: planted-token}}]
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'g.codefresh.io:443', authorization: planted-token, status: 401}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token}}}}
