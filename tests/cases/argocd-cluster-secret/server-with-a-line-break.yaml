# `echo URL | base64` leaves a line break in the value.
expect: deny
write: {base: cluster-secret, stringData: {server: "https://staging.example.test\n"}}
