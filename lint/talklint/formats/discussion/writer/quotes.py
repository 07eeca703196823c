"""The evidence that a writer is given, by the id of the claim that it is for."""

from typing import Any

from talklint.engine.format import Data
from talklint.formats.discussion.evidence.claims import POSITION, VIEW, claim_id
from talklint.formats.discussion.model import CONSENSUS

Quotes = dict[str, list[str]]
EVIDENCE_KEYS = ("evidence", "consensus_evidence", "summary_evidence")


def without_evidence(value: Any, *more_keys: str) -> Any:
    if isinstance(value, dict):
        kept = (key for key in value if key not in (*EVIDENCE_KEYS, *more_keys))
        return {key: without_evidence(value[key], *more_keys) for key in kept}
    return [without_evidence(item, *more_keys) for item in value] if isinstance(value, list) else value


def conclusion_quotes(conclusion: Data, index: int) -> Quotes:
    quotes = {claim_id(index, CONSENSUS): conclusion.get("consensus_evidence", [])}
    for row, view in enumerate(conclusion.get("views", ())):
        quotes[claim_id(index, VIEW, row)] = view["evidence"]
    for item, disagreement in enumerate(conclusion.get("disagreements", ())):
        for side, position in enumerate(disagreement["positions"]):
            quotes[claim_id(index, POSITION, item, side)] = position["evidence"]
    return quotes


def encore_quotes(encore: Data, index: int) -> Quotes:
    return {f"encore-{index + 1}": encore["summary_evidence"]}


def record_quotes(record: Data) -> Quotes:
    quotes: Quotes = {}
    for index, conclusion in enumerate(record["conclusions"]):
        quotes |= conclusion_quotes(conclusion, index)
    for index, encore in enumerate(record["encores"]):
        quotes |= encore_quotes(encore, index)
    return quotes
