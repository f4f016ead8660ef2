# Other files, appended parts and templates are not whole CAs.
expect: quiet
write:
  base: kubeadm-template
  spec:
    template:
      spec:
        files:
          - {path: /etc/containerd/config.toml, content: text}
          - {path: /etc/containerd/part.crt, append: true, content: text}
          - {path: /etc/containerd/template.crt, content: "{{ ds.ca }}"}
          - {path: /etc/containerd/later.crt, contentFrom: {secret: {name: later, key: ca.crt}}}
