release-refused-example:
  onlyInFiles: true
  rehearsal:
    - kind: Pod
      body: docker.io/
      status: 422
      message: >-
        pods "web-x7k2p" is forbidden: ValidatingAdmissionPolicy 'images' with binding 'images' denied request: images
        must come from registry.example.test

pod-over-quota:
  kind: Pod
  status: 403
  message: 'pods "web-x7k2p" is forbidden: exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2'

pod-against-policy:
  kind: Pod
  status: 400
  message: 'admission webhook "guard.example.test" denied the request: no such images'

pod-without-account:
  kind: Pod
  body: serviceAccountName
  status: 403
  message: 'pods "operator-" is forbidden: error looking up service account default/maker: serviceaccount "maker" not found'
