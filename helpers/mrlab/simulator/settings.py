"""The Hadoop settings that the simulator models."""

from dataclasses import dataclass

from mrlab.errors import NotModelledError
from mrlab.keys import KEY_FIELD_PARTITIONER, RANGE_PARTITIONER
from mrlab.messages import deferred, tr
from mrlab.planning.jobconf import whole_number
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.keyfields import KeyField, parse_key_fields
from mrlab.simulator.partition import (
    Partitioner,
    hash_partitioner,
    key_field_partitioner,
    range_partitioner,
)
from mrlab.simulator.refusals import check_step, refuse
from mrlab.simulator.sort import Comparator, byte_comparator, key_field_comparator
from mrlab.simulator.streaming import Framing

HASH_PARTITIONER = "org.apache.hadoop.mapred.lib.HashPartitioner"
KEY_FIELD_COMPARATORS = (
    "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
)


@dataclass(frozen=True)
class Settings:
    maps: int
    min_split_size: int
    partitioner: Partitioner
    comparator: Comparator
    map_output: Framing
    reduce_output: Framing  # a combiner's too
    reduce_input_separator: bytes
    part_separator: bytes


def read_settings(step: Step) -> Settings:
    check_step(step)
    conf = step.conf
    key_only = _key_only(step)
    separator = _separator(conf, "mapreduce.output.textoutputformat.separator")
    return Settings(
        maps=whole_number(conf, "mapreduce.job.maps"),
        min_split_size=whole_number(conf, "mapreduce.input.fileinputformat.split.minsize"),
        partitioner=_partitioner(step),
        comparator=_comparator(step),
        map_output=_framing(conf, "map"),
        reduce_output=_framing(conf, "reduce"),
        reduce_input_separator=_separator(conf, "stream.reduce.input.field.separator"),
        part_separator=b"" if key_only else separator,
    )


def _separator(conf: dict[str, str], name: str) -> bytes:
    if conf.get(name) == "" or {"\n", "\r"} & set(conf.get(name, "")):
        raise NotModelledError.tr(
            "The simulator does not model {name}={value!r}.", name=name, value=conf[name]
        )
    return conf.get(name, "\t").encode()


def _framing(conf: dict[str, str], side: str) -> Framing:
    if conf.get(f"stream.{side}.output") == "keyonlytext":
        return Framing(b"\n")  # no line holds one, so the whole line is the key
    return Framing(
        _separator(conf, f"stream.{side}.output.field.separator"),
        whole_number(conf, f"stream.num.{side}.output.key.fields", default=1, least=1),
    )


def _field_separator(step: Step) -> bytes:
    name = "mapreduce.map.output.key.field.separator"
    separator = _separator(step.conf, name)
    if len(separator) > 1:  # Hadoop mismeasures the fields
        what = deferred("The simulator does not model a {name} of more than one byte ({step}).")
        refuse(step, what, name)
    return separator


def _partitioner(step: Step) -> Partitioner:
    name = step.conf.get("mapred.partitioner.class", HASH_PARTITIONER)
    if name == HASH_PARTITIONER:
        return hash_partitioner
    if name == RANGE_PARTITIONER:
        if "mapreduce.job.output.key.comparator.class" in step.conf:
            advice = tr("Hadoop would cut the ranges by bytes. Use mrlab.keys.sortable in the key.")
            what = deferred("The simulator does not model ranges with a comparator ({step}).")
            refuse(step, what, advice=advice)
        return range_partitioner(step.split_points)
    if name != KEY_FIELD_PARTITIONER:
        what = deferred("The simulator does not model the partitioner {name} ({step}).")
        refuse(step, what, name)
    options = step.conf.get("mapreduce.partition.keypartitioner.options")
    fields = parse_key_fields(options) if options else []
    if "num.key.fields.for.partition" in step.conf:
        fields = [KeyField(last_field=whole_number(step.conf, "num.key.fields.for.partition"))]
    return key_field_partitioner(fields, _field_separator(step))


def _comparator(step: Step) -> Comparator:
    name = step.conf.get("mapreduce.job.output.key.comparator.class")
    options = step.conf.get("mapreduce.partition.keycomparator.options")
    if name and name not in KEY_FIELD_COMPARATORS:
        refuse(step, deferred("The simulator does not model the comparator {name} ({step})."), name)
    if not (name and options):
        return byte_comparator
    return key_field_comparator(parse_key_fields(options), _field_separator(step))


def _key_only(step: Step) -> bool:
    """Whether a part file gets only keys. That is modelled where lines go straight to it."""
    only_reduces = step.has(Phase.REDUCER) and not step.has(Phase.COMBINER)
    allowed = {
        "stream.map.output": step.reducers == 0,
        "stream.reduce.output": step.reducers > 0 and only_reduces,
    }
    chosen = [name for name in allowed if step.conf.get(name, "text") != "text"]
    for name in chosen:
        if step.conf[name] != "keyonlytext" or not allowed[name]:
            what = deferred("The simulator does not model {name} in such a step ({step}).")
            refuse(step, what, f"{name}={step.conf[name]}")
    return bool(chosen)
