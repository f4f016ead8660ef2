expect: quiet
base: claim-is-dropped
cluster: [{base: claim}, {base: had-claim}]
