# A destination needs a server or a name.
expect: warn
write: {base: application, spec: {destination: {name: null}}}
