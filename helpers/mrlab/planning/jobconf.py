"""A job's Hadoop settings: their current names, and the values that no engine can take."""

import re
from collections.abc import Mapping
from typing import Any

from mrjob.compat import translate_jobconf
from mrjob.conf import combine_jobconfs

from mrlab.errors import InputError
from mrlab.keys import KEY_FIELD_PARTITIONER

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
CLASS = re.compile(r"([\w$]+\.)*[\w$]+")
SCRIPTS = (".py", ".sh", ".pl", ".rb", ".awk", ".js", ".R", ".java")


def settings(*layers: Mapping[str, Any] | None) -> dict[str, str]:
    """The layers' settings as text, and under their current names. Later layers win."""
    conf = {
        translate_jobconf(name, "3"): text
        for layer in layers
        for name, text in combine_jobconfs(layer).items()
    }
    for name, text in conf.items():
        if found := NOT_IN_XML.search(name + text):
            raise InputError.tr(
                "The setting {name!r} holds {character!r}. Hadoop keeps a job's settings in "
                "XML, which can't hold that character. Use a printable one, or a tab.",
                name=name,
                character=found[0],
            )
    return conf


def whole_number(conf: Mapping[str, str], name: str, default: int = 0, least: int = 0) -> int:
    """The value of a setting that must be a whole number."""
    text = conf.get(name, str(default)).strip()
    if not text.isdecimal() or int(text) < least:
        raise InputError.tr(
            "{name} must be a whole number from {least} up, not {text!r}.",
            name=name,
            least=least,
            text=text,
        )
    return int(text)


def check_classes(conf: Mapping[str, str], java: Mapping[str, Any]) -> None:
    """Refuse a script where Hadoop takes only a Java class: it would fail on either engine."""
    if _is_script(name := conf.get("mapred.partitioner.class")):
        raise InputError.tr(
            "A partitioner is a Java class, and {name!r} is not one. To choose a record's "
            "reducer from a script, print a field for it at the start of the key. Then use "
            "the partitioner {by_fields}, with "
            'jobconf={{"mapreduce.partition.keypartitioner.options": "-k1,1"}}.',
            name=name,
            by_fields=KEY_FIELD_PARTITIONER,
        )
    formats = map(java.get, ("HADOOP_INPUT_FORMAT", "HADOOP_OUTPUT_FORMAT"))
    for name in (conf.get("mapreduce.job.output.key.comparator.class"), *formats):
        if _is_script(name):
            raise InputError.tr(
                "A comparator, an input format or an output format is a Java class, and "
                "{name!r} is not one.",
                name=name,
            )


def _is_script(name: str | None) -> bool:
    return bool(name and (name.endswith(SCRIPTS) or not CLASS.fullmatch(name.strip())))
