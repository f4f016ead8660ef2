# Helm's sql driver keeps releases in a database.
rule: arc-runner-bounds
expect: warn
fieldManager: helm
write: {base: impossible-set}
