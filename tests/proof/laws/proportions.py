def multiple_is_proportional(rng, a, b, c):
    return {"a": c.item() * b} if rng.random() < 0.8 else {}
