apiVersion: v2
name: forecheck
description: Repairs or refuses installs that would fail minutes later, at the write
type: application
version: 0.3.0
appVersion: 0.3.0
# The webhooks are narrowed with matchConditions.
kubeVersion: ">=1.30.0-0"
