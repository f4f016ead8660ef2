# The sysctl is safe from v1.37, which a v1.34 cluster does not know.
expect: warn
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.37}}}
write: {base: deployment, spec: {template: {spec: {securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat, value: "1"}]}}}}}
