# The kubelet skips a volume that nothing mounts, and every namespace gets the default account and the root CA.
expect: quiet
write:
  base: deployment
  spec:
    template:
      spec:
        serviceAccountName: default
        containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}]
        volumes:
          - {name: a, secret: {secretName: extra, optional: true}}
          - {name: b, configMap: {name: kube-root-ca.crt}}
          - {name: unmounted, configMap: {name: extra}}
