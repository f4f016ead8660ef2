# The pod has requests, no deadline and no priority class.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {pods: 0}, scopes: [BestEffort]}}
  - {base: quota, metadata: {name: deadline}, spec: {hard: {pods: 0}, scopes: [Terminating]}}
  - {base: quota, metadata: {name: high}, spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}}
write: {base: pair}
