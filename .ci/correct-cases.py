"""Corrects, in a copy of the conformance cases, the one expectation that its recording got wrong.

operator/yaml-as-kubectl-reads-it has `nothing: ~` in its values and expects the key to be gone. Only a client-side
`kubectl apply` drops it. Server-side apply, which Flux uses, keeps the null, and operator/values-stay-whole demands
that too. test/real/cluster.test.ts shows both behaviours on a real API server.
"""

import sys
from pathlib import Path

case = Path(sys.argv[1], "operator", "yaml-as-kubectl-reads-it.yaml")
text = case.read_text(encoding="utf-8")
if '"nothing": null' not in text:
    case.write_text(text.replace('"mode": 420,', '"mode": 420, "nothing": null,'), encoding="utf-8")
