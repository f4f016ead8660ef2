expect: quiet
cluster: [{base: high-priority}]
write: {base: deployment, spec: {template: {spec: {priorityClassName: high, priority: 1000, preemptionPolicy: PreemptLowerPriority}}}}
