# A Deployment keeps its selector for life.
expect: deny
base: selector-upgrade
