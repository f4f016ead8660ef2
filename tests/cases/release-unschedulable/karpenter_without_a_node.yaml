# Karpenter is installed, though it has made no node yet.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident}
  - {base: widget-crd, spec: {group: karpenter.sh, names: {kind: NodePool, plural: nodepools}}}
write: {base: large-web}
