# The split is fixed: the tasks of each kind are sorted by the SHA-256 of their ids, and every third is set aside.
# In that order, the first few of each kind carry the tag "switches" (tuning) or "peers" (set aside): 20 of each.
description: General tasks over nine unrelated tool sets, with the third that is set aside reported separately.
include: [general-tuning.yaml, general-held-out.yaml]
