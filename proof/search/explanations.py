from ..kernel import Theorem


def explain(theorem: Theorem) -> list[str]:
    return [step.rule.replace("_", " ") for step in theorem.certificate.steps]
