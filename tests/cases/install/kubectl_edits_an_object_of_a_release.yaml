# Helm's annotations do not make this write Helm's.
rule: arc-runner-bounds
expect: deny
forbidden: [secrets]
fieldManager: kubectl-edit
old: {base: impossible-set, spec: {minRunners: 1}}
write: {base: impossible-set}
