"""Lab 11's headline numbers, from pandas' merge."""

import pandas as pd

import mrlab


def top(column, n):
    counts = column.value_counts(dropna=False).head(n)
    return [(None if pd.isna(name) else name, count) for name, count in counts.items()]


def key_results():
    flights, airports, planes = (
        pd.read_csv(mrlab.corpus("flights") / f"{name}.csv")
        for name in ("flights", "airports", "planes")
    )
    january = flights[flights.month == 1]
    inner = january.merge(airports, left_on="dest", right_on="faa")
    left = january.merge(airports, left_on="dest", right_on="faa", how="left")
    lost = left[left.faa.isna()].dest
    delays = flights.groupby("dest").arr_delay
    worst = delays.mean()[delays.count() >= 100].nlargest(3).round(1)
    full = january.merge(planes, on="tailnum", how="outer")
    flown = full[full.carrier.notna()]
    return [
        str((len(january), len(inner))),
        str((len(left), {"no airport": len(lost)})),
        str(top(lost, len(lost))),
        f"{{'delay unknown': {flights.arr_delay.isna().sum()}}} {list(worst.items())}",
        f"makers: {top(flown.manufacturer, 3)}",
        f"no plane: {top(flown[flown.manufacturer.isna()].carrier, 2)}",
        f"no flight: {full.carrier.isna().sum()}",
        str((len(full), len(full))),
    ]
