from importlib.metadata import entry_points

JOBS = sorted(
    point.name
    for point in entry_points(group="tiltyard.environments")
    if point.module.startswith("tiltyard.catalog.")
    if point.name not in ("c-compiler", "toy24", "invoice-triage")
)
