# No cluster Secret has this server.
expect: warn
write: {base: remote-application}
