# One pod would fit the quota, but three do not.
expect: warn
cluster: [{base: quota, spec: {hard: {requests.cpu: 500m}}}]
write: {base: deployment, spec: {replicas: 3, template: {spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 200m}}}]}}}}
