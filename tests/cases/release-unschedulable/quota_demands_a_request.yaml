# A quota on CPU refuses a container that asks for none.
expect: warn
cluster: [{base: quota, spec: {hard: {requests.cpu: 500m}}}]
write: {base: job}
