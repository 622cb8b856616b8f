"""The exercises of lab 16."""

from mrlab.exercises import Call, Case, Exercise

MAPS = [("m2", "map", 2, "finished"), ("m0", "map", 1, "finished"), ("m1", "map", 2, "finished")]
USERS = "ann /a\nbo /a\nbo /b\nann /a"

EXERCISES = [
    Exercise(
        "16-repairs",
        hints=[
            "For each block, count its nodes that are not in dead.",
            "With no live replica, there is nothing to copy from.",
        ],
        cases=[
            Call(
                "the example",
                [{"a": [1, 2], "b": [2, 3], "c": [3, 4]}, {1, 2}, 2],
                expect=(["a"], {"b": 1}),
                tip="Is a lost block only in the list? Do you leave out a block that needs none?",
            ),
            Call(
                "three replicas",
                [{"z": [1, 2, 3], "y": [1, 2, 5], "x": [3, 2, 1], "w": [3, 4, 5]}, {1, 2, 3}, 3],
                tip="A block may need two copies. And is the list of lost blocks sorted?",
            ),
            Call(
                "blocks with too few or too many replicas",
                [{"a": [1], "b": [1, 2, 3]}, {9}, 2],
                tip="Do you compare the live replicas with wanted, and never ask for less than 1?",
            ),
        ],
        hidden=[Call("other blocks", [{"q": [7], "p": [8, 7], "r": [1, 7], "s": [1]}, {7, 8}, 3])],
        points=1,
    ),
    Exercise(
        "16-run-again",
        hints=[
            "First find out whether any reduce task is waiting or running.",
            "A finished reduce task never runs again. A job may have no reduce task.",
        ],
        cases=[
            Call(
                "the example",
                [[("m0", "map", 2, "finished"), ("r0", "reduce", 1, "running")], 2],
                expect=["m0"],
                tip="Do you return a list, with only tasks of the dead node, "
                "and its finished map task too?",
            ),
            Call(
                "a reducer that has not started",
                [[*MAPS, ("r0", "reduce", 2, "finished"), ("r1", "reduce", None, "waiting")], 2],
                tip="A waiting reducer needs the maps, and a finished one is safe. Do you sort?",
            ),
            Call(
                "running tasks on the dead node",
                [[("r0", "reduce", 3, "running"), ("m3", "map", 3, "running"), *MAPS], 3],
                tip="Does every running task of that node run again?",
            ),
            Call(
                "a job whose reducers have all finished",
                [[*MAPS, ("r0", "reduce", 1, "finished")], 2],
                tip="Does any task still need the output of the maps?",
            ),
            Call(
                "a job with no reducer",
                [[*MAPS, ("m3", "map", 2, "running")], 2],
                tip="With no reducer, a finished map's output is in HDFS.",
            ),
        ],
        hidden=[
            Call(
                "more tasks",
                [[("r1", "reduce", 1, "running"), ("r0", "reduce", 1, "finished"), *MAPS], 1],
            ),
            Call("only maps", [[("m9", "map", 1, "running"), *MAPS], 1]),
        ],
    ),
    Exercise(
        "16-sample",
        hints=[
            "crc32 takes bytes: user.encode().",
            "Use only the user's name, not the whole line.",
        ],
        cases=[
            Case(
                "the example",
                USERS,
                args=["--percent", 50],
                expect={"/a": 2},
                tip="Do you take crc32 of the user's name alone, modulo 100?",
            ),
            Case(
                "a number that equals --percent",
                f"{USERS}\n小明 /b\ned /c\ngus /c",
                args=["--percent", 47],
                tip="The number of ann is 47. Do you keep only numbers less than --percent?",
            ),
            Case(
                "many users",
                "u9 /a\nu33 /a\ncy /b\nfay /b\ndi /c\nhal /c\nivy /a\ngus /d\ned /e",
                args=["--percent", 12],
                tip="Do you use the option --percent?",
            ),
        ],
        hidden=[Case("other users", "ed /x\nfay /x\nbo /y\nu86 /z\ned /y", args=["--percent", 98])],
    ),
]
