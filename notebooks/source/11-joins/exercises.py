"""The exercises of lab 11."""

from typing import Any

from mrlab.exercises import Case, Complaint, Exercise, Result

FRAMEWORK = "Map-Reduce Framework"


def has_no_shuffle(result: Result) -> str | None:
    if any(step.counters[FRAMEWORK].get("Reduce input records") for step in result.steps):
        return Complaint("But the job has a reducer. A map-side join needs no shuffle.")
    return None


def with_airlines(about: str, flights: str, airlines: str, **more: Any) -> Case:
    return Case(about, flights, files={"airlines.csv": airlines}, **more)


def tables(about: str, planes: str, flights: str, **more: Any) -> Case:
    """Each table is given as its rows, with spaces between them."""
    files = {"planes.csv": planes, "flights.csv": flights}
    return Case(about, {name: "\n".join(rows.split()) for name, rows in files.items()}, **more)


def has_two_steps(result: Result) -> str | None:
    if len(result.steps) != 2:
        return Complaint("But the task asks for a job with two steps.")
    return None


EXERCISES = [
    Exercise(
        "11-airline-names",
        hints=[
            "Read the side file once, in mapper_init, into a dict from carrier to name.",
            "A line of a file ends with a newline. dict.get gives None for an unknown key.",
        ],
        cases=[
            with_airlines(
                "the example",
                "1545,UA\n725,B6",
                "UA,United Air\n",
                expect={"1545": "United Air", "725": None},
                tip="Do you remove the newline from a name, and keep a flight with no airline?",
                rule=has_no_shuffle,
            ),
            with_airlines(
                "several airlines",
                "1,CA\n2,UA\n3,CA\n4,DL",
                "CA,中国国际航空\nAA,American\nUA,United Air\nDL,Delta",
                tip="Do you read every line of the side file, the first and the last too?",
            ),
        ],
        hidden=[with_airlines("other airlines", "7,MQ\n8,ZZ\n7,WN", "WN,South West\nMQ,Envoy\n")],
        points=1,
    ),
    Exercise(
        "11-never-flew",
        hints=[
            "Use the tail number as the key, and tag each value with its table.",
            "The reducer knows that there is no flight only after it has seen all values.",
        ],
        cases=[
            tables(
                "the example",
                "N1,50 N2,180",
                "N1,ORD",
                expect={"N2": 180},
                tip="Do you yield only the planes with no flight, and their seats as a number?",
            ),
            tables(
                "flights whose plane is not in the table",
                "N1,50 N2,180 N3,0",
                "N9,ORD N1,BOS N8,ORD N8,SEA N1,ORD",
                tip="A key may have flights and no plane. Do you yield nothing for it?",
                audit=True,
            ),
        ],
        hidden=[tables("more planes", "N5,8 N6,20 N7,20 N4,95", "N6,MIA N3,MIA N6,MIA N4,ATL")],
    ),
    Exercise(
        "11-seats",
        hints=[
            "Step 1 joins by tail number, and yields dest → seats once for each flight.",
            "In join, put the values in two lists first. The plane may arrive last.",
        ],
        cases=[
            tables(
                "the example",
                "N1,50 N2,180",
                "N1,ORD N2,ORD N1,BOS",
                expect={"BOS": 50, "ORD": 230},
                rule=has_two_steps,
                tip="Does step 1 yield the destination as the key, and the seats as a number?",
            ),
            tables(
                "rows with no partner",
                "N1,50 N2,180 OK1,7",
                "N1,ORD N9,ORD N9,SEA OK1,BOS",
                tip="Do you leave out a flight with no plane, and a plane with no flight?",
            ),
            tables(
                "a plane that flies one route several times",
                "N1,50",
                "N1,ORD N1,ORD N1,BOS N1,ORD",
                tip="Does every flight count, also one that looks like another?",
            ),
            tables(
                "missing tail numbers",
                "N1,50 NA,100 NA,20 N7NA,9",
                "NA,ORD N1,ORD NA,SEA N7NA,ORD N1,BNA",
                tip="A missing key matches nothing. But N7NA and BNA are not missing.",
            ),
        ],
        hidden=[
            tables("more rows", "N3,9 NA,4 N4,70 N5,1", "N4,MIA NA,MIA N3,MIA N4,ATL N6,LAX N4,MIA")
        ],
        points=3,
    ),
]
