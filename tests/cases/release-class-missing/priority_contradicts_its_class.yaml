expect: warn
cluster: [{base: high-priority}]
write: {base: deployment, spec: {template: {spec: {priorityClassName: high, priority: 10}}}}
