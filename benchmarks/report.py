"""One line of output for each measured target."""


def row(work: str, measured: str, baseline: str, target: str, met: bool) -> None:
    print(f"{'met ' if met else 'MISS'}  {work}: {measured} (baseline: {baseline}; target: {target})", flush=True)
