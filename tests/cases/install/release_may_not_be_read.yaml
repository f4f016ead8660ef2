# Without the permission to read Secrets, a rollback cannot be ruled out.
rule: arc-runner-bounds
expect: warn
forbidden: [secrets]
fieldManager: helm
write: {base: impossible-set}
