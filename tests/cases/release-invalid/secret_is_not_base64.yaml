# The message names the key alone.
expect: deny
write: {helmRelease: {objects: [{base: database, data: {token: planted-token!}}]}}
