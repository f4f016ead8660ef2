# A Service does not collide with its stored self.
expect: quiet
cluster: [{base: on-node-port}]
check: {files: {all.yaml: [{base: on-node-port}]}}
