# The Secret's value is encoded once too often.
expect: deny
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: harbor}, stringData: {ca.crt: <ca.crt in base64>}}]
write:
  base: kubeadm-template
  spec:
    template:
      spec:
        files:
          - {path: /etc/containerd/harbor.crt, contentFrom: {secret: {name: harbor, key: ca.crt}}}
