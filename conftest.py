import os

# On 2026-03-07, no ding of the samples has waited long enough for `unanswered-ding`.
os.environ["SOURCE_DATE_EPOCH"] = "1772841600"
