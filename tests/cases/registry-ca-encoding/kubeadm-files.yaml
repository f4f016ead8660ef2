# Each file's encoding says how its content is written.
expect: deny
write:
  base: kubeadm-template
  spec:
    template:
      spec:
        files:
          - {path: /etc/containerd/plain.crt, content: <ca.crt>}
          - {path: /etc/containerd/once.crt, encoding: base64, content: <ca.crt in base64>}
          - {path: /etc/containerd/twice.crt, encoding: base64, content: <ca.base64 in base64>}
          - {path: /etc/containerd/zipped.crt, encoding: gzip+base64, content: H4sIAAAAAAAAA6sAAIMW3IwBAAAA}
