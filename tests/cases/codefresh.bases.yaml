# Argo CD, Codefresh's platform with one account, GitHub, and an ingress controller.
codefresh-example:
  fixtures: [argo-cd]
  config: {allowHosts: [g.codefresh.io, api.github.com, "*.example.test"]}
  hosts:
    - url: g.codefresh.io:443
      authorization: token-of-a-new-account
      body: query Me
      status: 200
      json: {data: {me: {id: admin, activeAccount: {base: codefresh-account, sharedConfigRepo: null}}}}
    - {url: "g.codefresh.io:443", body: query Me, status: 200, json: {data: {me: {id: admin, activeAccount: {base: codefresh-account}}}}}
    - {url: "g.codefresh.io:443", body: '"name":"production"', status: 200, json: {data: {runtime: {}}}}
    - {url: "g.codefresh.io:443", status: 200, json: {errors: [{message: runtime does not exist}]}}
    - {url: "api.github.com:443", authorization: token-with-repo, status: 200, headers: {x-oauth-scopes: repo}}
    - {url: "api.github.com:443", status: 200, headers: {x-oauth-scopes: "admin:repo_hook, repo"}}
    - {url: "runtime.example.test:443", status: 404}

codefresh-account:
  id: 0123456789abcdef01234567
  admins: [admin]
  gitProvider: GITHUB
  gitApiUrl: https://api.github.com
  sharedConfigRepo: https://github.com/example-org/shared

# The chart's pre-install ConfigMap, without its values.
codefresh-hook:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: helm-values-config}

runtime-values:
  global:
    codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: planted-token}}
    runtime: {name: demo}
    external-argo-cd:
      server: {svc: argocd-server}
  argo-cd: {enabled: false}
