"""Approves low risk, denies critical risk and secrets, and leaves the rest to you.

approvals_reviewer_command = ["python3", "/abs/path/to/reviewer.py"]
"""

import json
import sys


def review(request: dict) -> dict:
    report = request.get("report")
    if report is None:
        return {"decision": "denied", "rationale": "This reviewer needs a report."}
    if report["risk"] == "critical" or any(effect["kind"] == "secret" for effect in report["effects"]):
        return {"decision": "denied", "rationale": report["summary"]}
    return {"decision": "approved" if report["risk"] == "low" else "ask"}


print(json.dumps(review(json.load(sys.stdin.buffer))))
