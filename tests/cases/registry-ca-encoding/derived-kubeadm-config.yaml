# Refusing what Cluster API derives from a Cluster would wedge its controller.
expect: quiet
write:
  base: kubeadm-template
  metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}
  spec: {template: {spec: {files: [{path: /etc/containerd/harbor.crt, content: text}]}}}
